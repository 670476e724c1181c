scenario: claim-kept-by-passes-and-nesting
about: "Passes of a loop keep a claim, and so does a node within its node. The next step of a sequence does not."
source: spec
rules: [B85]
trees:
  - tree: wolf
    root:
      type: selector
      children:
        - type: sequence
          children:
            - type: sequence
              decorators: [{type: claim, token: Door, scope: group}, {type: loop, count: 2}]
              children: [{type: action, action: Push, decorators: [{type: claim, token: door, scope: group}]}]
            - {type: action, action: Again, decorators: [{type: claim, token: Door, scope: group}]}
        - {type: action, action: Queue}
ticks: 5
actors: {a: {group: pack}, b: {group: pack}, c: {group: other}}
agents: {a: {tree: wolf, mode: once}, b: {tree: wolf}, c: {tree: wolf, mode: once}}
ignore: [finish, done]
expect:
  - 1 a start Push
  - 1 b start Queue
  - 1 c start Push
  - 2 a start Push
  - 2 c start Push
  - 3 a start Queue
  - 3 b start Queue
  - 3 c start Queue
  - 5 b start Push

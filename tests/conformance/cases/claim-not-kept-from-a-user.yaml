scenario: claim-not-kept-from-a-user
about: "Those that ask first but cannot use the token hold nothing, and the last gets it in the same tick."
source: spec
rules: [B16, B86]
trees:
  - tree: wolf
    blackboard: {Go: bool, Fit: bool}
    root:
      type: selector
      children:
        - type: sequence
          decorators:
            - {type: claim, token: Lead, scope: group}
            - {type: blackboard, key: Go, aborts: lower_priority}
            - {type: custom, condition: Brave}
          children: [{type: action, action: Lead, decorators: [{type: blackboard, key: Fit}]}]
        - {type: action, action: Follow, decorators: [{type: custom, condition: Awake}]}
ticks: 3
actors: {a: {group: pack}, b: {group: pack}, c: {group: pack}, d: {group: pack}}
agents:
  a: {tree: wolf}
  b: {tree: wolf, blackboard: {Fit: true}}
  c: {tree: wolf, blackboard: {Fit: true}}
  d: {tree: wolf, blackboard: {Fit: true}}
actions: {Lead: {ticks: never}, Follow: {ticks: never}}
script:
  - {tick: 2, agent: b, conditions: {Brave: false}}
  - {tick: 2, set: {Go: true}}
ignore: [abort, finish]
expect:
  - 1 a check Awake true
  - 1 a start Follow
  - 1 b check Awake true
  - 1 b start Follow
  - 1 c check Awake true
  - 1 c start Follow
  - 1 d check Awake true
  - 1 d start Follow
  - 2 a check Brave true
  - 2 a check Brave true
  - 2 b check Brave false
  - 2 c check Brave true
  - 2 c check Brave true
  - 2 c start Lead

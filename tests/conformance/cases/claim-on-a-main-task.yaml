scenario: claim-on-a-main-task
about: "A main task holds its claim beside the background. A change of group aborts its parallel."
source: spec
rules: [B72, B85]
trees:
  - tree: wolf
    root:
      type: simple_parallel
      children:
        - {type: action, action: Lead, decorators: [{type: claim, token: Lead, scope: group}]}
        - {type: action, action: Growl}
ticks: 5
actors: {a: {group: north}, b: {group: south}}
agents: {a: {tree: wolf}, b: {tree: wolf}}
actions: {Lead: {ticks: never}, Growl: {ticks: never}}
script:
  - {tick: 4, actors: {b: {group: north}}}
ignore: [finish]
expect:
  - 1 a start Lead
  - 1 b start Lead
  - 2 a start Growl
  - 2 b start Growl
  - 4 b abort Growl
  - 4 b abort Lead
  - 4 b done simple_parallel failure
  - 5 b done simple_parallel failure

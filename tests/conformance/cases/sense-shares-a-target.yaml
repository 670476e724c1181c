scenario: sense-shares-a-target
about: "A member that loses its choice hands the key another member's, and the last one clears it."
source: spec
rules: [B83, B95]
trees:
  - tree: main
    blackboard: {Prey: {type: actor, shared: group}}
    root:
      type: selector
      services:
        - {type: sense, target: Prey, tags: [Player], deviation: 0, interval: 0.1, range: 100, forget_after: 0}
      children:
        - {type: action, action: Chase, decorators: [{type: blackboard, key: Prey, aborts: both}]}
        - {type: action, action: Idle}
actions: {Chase: {ticks: never}, Idle: {ticks: never}}
ignore: [abort, finish]
ticks: 7
actors:
  one: {group: pack}
  two: {group: pack, position: [1000, 0, 0]}
  ann: {position: [50, 0, 0], tags: [Player]}
  bob: {position: [1050, 0, 0], tags: [Player]}
agents: {one: {tree: main}, two: {tree: main}}
script:
  - {tick: 3, actors: {bob: {position: [5000, 0, 0]}}}
  - {tick: 5, actors: {ann: null}}
show_keys: [Prey]
expect:
  - 1 one start Chase
  - 1 one key Prey ann
  - 1 two start Chase
  - 1 two key Prey bob
  - 2 one key Prey bob
  - 4 one key Prey ann
  - 4 two key Prey ann
  - 5 one key Prey unset
  - 5 two key Prey unset
  - 6 one start Idle
  - 6 two start Idle

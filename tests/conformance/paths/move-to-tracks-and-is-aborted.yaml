scenario: move-to-tracks-and-is-aborted
about: One agent turns back when its goal moves behind it. The other is aborted on its way, and stays where it was.
source: spec
rules: [B28, B65]
nav: ../levels/rooms.obj
trees:
  - tree: main
    blackboard:
      Prey: {type: actor, default: wolf}
      Halt: {type: vector, default: [300, 700, 0]}
    root:
      type: selector
      name: Root
      children:
        - {type: move_to, name: Chase, key: Prey, decorators: [{type: blackboard, key: Prey, aborts: self}]}
        - type: sequence
          children:
            - {type: wait, duration: 0.2}
            - {type: action, action: Stayed, decorators: [{type: is_at_location, key: Halt}]}
ticks: 6
actors:
  wolf: {position: [300, 1100, 0]}
  ann: {position: [300, 500, 0], speed: 2000}
  bob: {position: [300, 500, 0], speed: 2000}
agents:
  ann: {tree: main, mode: once}
  bob: {tree: main, mode: once}
script:
  - {tick: 2, actors: {wolf: {position: [300, 100, 0]}}}
  - {tick: 2, agent: bob, set: {Prey: null}}
expect:
  - 1 ann start Chase
  - 1 bob start Chase
  - 2 bob abort Chase
  - 2 bob finish Chase aborted
  - 2 bob start wait
  - 3 bob finish wait success
  - 4 bob start Stayed
  - 5 ann finish Chase success
  - 5 bob finish Stayed success
  - 5 bob done Root success
  - 6 ann done Root success

scenario: new-types
about: "The panic puts b's rotation one entry behind a's, so both run the same cached search with other choices."
trees:
  - tree: main
    blackboard: {Noise: int, Armed: bool}
    root:
      type: selector
      name: Root
      children:
        - type: action
          action: Panic
          decorators: [{type: after_changes, key: Noise, aborts: lower_priority}]
        - type: rotating_selector
          name: Fight
          children:
            - {type: action, action: Bite}
            - {type: action, action: Shoot, decorators: [{type: blackboard, key: Armed}]}
            - {type: action, action: Kick}
dt: 0.1
ticks: 9
agents:
  a: {tree: main}
  b: {tree: main}
script:
  - {tick: 2, agent: b, set: {Noise: 1}}
  - {tick: 4, agent: b, set: {Noise: 2}}
  - {tick: 6, agent: b, set: {Armed: true}}
expect:
  - 1 a start Bite
  - 1 b start Bite
  - 2 a finish Bite success
  - 2 a done Root success
  - 2 b finish Bite success
  - 2 b done Root success
  - 3 a start Kick
  - 3 b start Kick
  - 4 a finish Kick success
  - 4 a done Root success
  - 4 b finish Kick success
  - 4 b start Panic
  - 5 a start Kick
  - 5 b finish Panic success
  - 5 b done Root success
  - 6 a finish Kick success
  - 6 a done Root success
  - 6 b start Kick
  - 7 a start Bite
  - 7 b finish Kick success
  - 7 b done Root success
  - 8 a finish Bite success
  - 8 a done Root success
  - 8 b start Bite
  - 9 a start Kick
  - 9 b finish Bite success
  - 9 b done Root success

scenario: utility-selector-switches
about: "A lead of more than the margin switches, to the highest child that passes, and judged after all writes of a tick."
source: spec
rules: [B88]
trees:
  - tree: main
    blackboard: {Hunger: float, Fear: float, Cover: bool}
    root:
      type: utility_selector
      switch_margin: 1
      children:
        - {type: action, action: Hide, weight: {key: Fear}, decorators: [{type: blackboard, key: Cover}]}
        - type: sequence
          children: [{type: action, action: Walk}, {type: action, action: Look}]
        - {type: action, action: Eat, weight: {key: Hunger}, latent_abort: true}
ticks: 9
agents: {npc: {tree: main}}
actions: {Walk: {ticks: 3}, Eat: {ticks: never}, Hide: {ticks: never}}
script:
  - {tick: 2, set: {Hunger: 2}}
  - {tick: 3, set: {Fear: 9}}
  - {tick: 4, set: {Hunger: 2.5}}
  - {tick: 5, set: {Cover: true, Fear: 10, Hunger: 9.5}}
  - {tick: 7, set: {Hunger: 1}}
ignore: [finish]
expect:
  - 1 npc start Walk
  - 4 npc start Eat
  - 7 npc abort Eat
  - 8 npc start Hide

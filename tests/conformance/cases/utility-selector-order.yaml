scenario: utility-selector-order
about: "Children go by falling weight, equal ones in their order. Without a margin a change interrupts nothing."
source: spec
rules: [B88, B89]
trees:
  - tree: main
    blackboard: {Hunger: int}
    root:
      type: utility_selector
      children:
        - {type: action, action: Walk}
        - {type: action, action: Eat, weight: {key: Hunger}}
        - {type: action, action: Sit}
        - {type: action, action: Hide, weight: 2}
ticks: 8
agents: {npc: {tree: main}}
actions: {Hide: {result: failure}, Walk: {result: failure}, Sit: {ticks: 3}}
script:
  - {tick: 4, set: {Hunger: 9}}
ignore: [finish, done]
expect:
  - 1 npc start Hide
  - 2 npc start Walk
  - 3 npc start Sit
  - 7 npc start Eat

scenario: random-selector-draws
about: "Each entry draws an order, in which every child with a weight is tried once. With none the node fails."
source: spec
rules: [B87, B89]
trees:
  - tree: main
    blackboard: {Keen: {type: float, default: 1}}
    root:
      type: selector
      children:
        - type: random_selector
          children:
            - {type: action, action: Bite, weight: 3}
            - {type: action, action: Pounce, weight: {key: Keen}}
            - {type: action, action: Never, weight: 0}
            - {type: action, action: Claw}
        - {type: random_selector, children: [{type: action, action: Never, weight: -1}]}
        - {type: action, action: Rest}
ticks: 9
agents: {npc: {tree: main}}
actions: {Bite: {result: failure}, Pounce: {result: failure}, Claw: {result: failure}}
script:
  - {tick: 5, set: {Keen: 0}}
ignore: [finish, done]
expect:
  - 1 npc start Claw
  - 2 npc start Bite
  - 3 npc start Pounce
  - 4 npc start Rest
  - 6 npc start Claw
  - 7 npc start Bite
  - 8 npc start Rest

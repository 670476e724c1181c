scenario: subtree-static-call-after-dynamic
about: Only a dynamic task refuses a tree that it is inside. A static one that it leads to may run that tree again.
source: spec
rules: [B73, B75]
trees:
  - tree: main
    root:
      type: selector
      name: Main
      children:
        - {type: run_behavior_dynamic, name: Job, tag: Slot.Job, default: errand}
        - {type: action, action: Idle}
  - tree: errand
    root:
      type: sequence
      name: Errand
      children:
        - {type: run_behavior, name: Back, tree: main}
ticks: 4
agents:
  npc: {tree: main, mode: once}
expect:
  - 1 npc start Job
  - 2 npc start Back
  - 3 npc start Job
  - 3 npc finish Job failure
  - 4 npc start Idle

scenario: corridor
about: Two crowds get through one corridor from opposite ends.
unit: m
dt: 0.033333
ticks: 520
nav: corridor.obj
trees:
  - {tree: walk, unit: m, blackboard: {Goal: vector}, root: {type: sequence, name: Walk, children: [{type: move_to, key: Goal}]}}
actors:
  a0: {position: [-10, -2.4, 0], motion: copse, speed: 3}
  a1: {position: [-10, -1.2, 0], motion: copse, speed: 3}
  a2: {position: [-10, 0, 0], motion: copse, speed: 3}
  a3: {position: [-10, 1.2, 0], motion: copse, speed: 3}
  a4: {position: [-10, 2.4, 0], motion: copse, speed: 3}
  a5: {position: [-11.2, -2.4, 0], motion: copse, speed: 3}
  a6: {position: [-11.2, -1.2, 0], motion: copse, speed: 3}
  a7: {position: [-11.2, 0, 0], motion: copse, speed: 3}
  a8: {position: [-11.2, 1.2, 0], motion: copse, speed: 3}
  a9: {position: [-11.2, 2.4, 0], motion: copse, speed: 3}
  a10: {position: [-12.4, -2.4, 0], motion: copse, speed: 3}
  a11: {position: [-12.4, -1.2, 0], motion: copse, speed: 3}
  a12: {position: [-12.4, 0, 0], motion: copse, speed: 3}
  a13: {position: [-12.4, 1.2, 0], motion: copse, speed: 3}
  a14: {position: [-12.4, 2.4, 0], motion: copse, speed: 3}
  a15: {position: [-13.6, -2.4, 0], motion: copse, speed: 3}
  a16: {position: [-13.6, -1.2, 0], motion: copse, speed: 3}
  a17: {position: [-13.6, 0, 0], motion: copse, speed: 3}
  a18: {position: [-13.6, 1.2, 0], motion: copse, speed: 3}
  a19: {position: [-13.6, 2.4, 0], motion: copse, speed: 3}
  a20: {position: [10, -2.4, 0], motion: copse, speed: 3}
  a21: {position: [10, -1.2, 0], motion: copse, speed: 3}
  a22: {position: [10, 0, 0], motion: copse, speed: 3}
  a23: {position: [10, 1.2, 0], motion: copse, speed: 3}
  a24: {position: [10, 2.4, 0], motion: copse, speed: 3}
  a25: {position: [11.2, -2.4, 0], motion: copse, speed: 3}
  a26: {position: [11.2, -1.2, 0], motion: copse, speed: 3}
  a27: {position: [11.2, 0, 0], motion: copse, speed: 3}
  a28: {position: [11.2, 1.2, 0], motion: copse, speed: 3}
  a29: {position: [11.2, 2.4, 0], motion: copse, speed: 3}
  a30: {position: [12.4, -2.4, 0], motion: copse, speed: 3}
  a31: {position: [12.4, -1.2, 0], motion: copse, speed: 3}
  a32: {position: [12.4, 0, 0], motion: copse, speed: 3}
  a33: {position: [12.4, 1.2, 0], motion: copse, speed: 3}
  a34: {position: [12.4, 2.4, 0], motion: copse, speed: 3}
  a35: {position: [13.6, -2.4, 0], motion: copse, speed: 3}
  a36: {position: [13.6, -1.2, 0], motion: copse, speed: 3}
  a37: {position: [13.6, 0, 0], motion: copse, speed: 3}
  a38: {position: [13.6, 1.2, 0], motion: copse, speed: 3}
  a39: {position: [13.6, 2.4, 0], motion: copse, speed: 3}
agents:
  a0: {tree: walk, mode: once, blackboard: {Goal: [10, -2.4, 0]}}
  a1: {tree: walk, mode: once, blackboard: {Goal: [10, -1.2, 0]}}
  a2: {tree: walk, mode: once, blackboard: {Goal: [10, 0, 0]}}
  a3: {tree: walk, mode: once, blackboard: {Goal: [10, 1.2, 0]}}
  a4: {tree: walk, mode: once, blackboard: {Goal: [10, 2.4, 0]}}
  a5: {tree: walk, mode: once, blackboard: {Goal: [11.2, -2.4, 0]}}
  a6: {tree: walk, mode: once, blackboard: {Goal: [11.2, -1.2, 0]}}
  a7: {tree: walk, mode: once, blackboard: {Goal: [11.2, 0, 0]}}
  a8: {tree: walk, mode: once, blackboard: {Goal: [11.2, 1.2, 0]}}
  a9: {tree: walk, mode: once, blackboard: {Goal: [11.2, 2.4, 0]}}
  a10: {tree: walk, mode: once, blackboard: {Goal: [12.4, -2.4, 0]}}
  a11: {tree: walk, mode: once, blackboard: {Goal: [12.4, -1.2, 0]}}
  a12: {tree: walk, mode: once, blackboard: {Goal: [12.4, 0, 0]}}
  a13: {tree: walk, mode: once, blackboard: {Goal: [12.4, 1.2, 0]}}
  a14: {tree: walk, mode: once, blackboard: {Goal: [12.4, 2.4, 0]}}
  a15: {tree: walk, mode: once, blackboard: {Goal: [13.6, -2.4, 0]}}
  a16: {tree: walk, mode: once, blackboard: {Goal: [13.6, -1.2, 0]}}
  a17: {tree: walk, mode: once, blackboard: {Goal: [13.6, 0, 0]}}
  a18: {tree: walk, mode: once, blackboard: {Goal: [13.6, 1.2, 0]}}
  a19: {tree: walk, mode: once, blackboard: {Goal: [13.6, 2.4, 0]}}
  a20: {tree: walk, mode: once, blackboard: {Goal: [-10, -2.4, 0]}}
  a21: {tree: walk, mode: once, blackboard: {Goal: [-10, -1.2, 0]}}
  a22: {tree: walk, mode: once, blackboard: {Goal: [-10, 0, 0]}}
  a23: {tree: walk, mode: once, blackboard: {Goal: [-10, 1.2, 0]}}
  a24: {tree: walk, mode: once, blackboard: {Goal: [-10, 2.4, 0]}}
  a25: {tree: walk, mode: once, blackboard: {Goal: [-11.2, -2.4, 0]}}
  a26: {tree: walk, mode: once, blackboard: {Goal: [-11.2, -1.2, 0]}}
  a27: {tree: walk, mode: once, blackboard: {Goal: [-11.2, 0, 0]}}
  a28: {tree: walk, mode: once, blackboard: {Goal: [-11.2, 1.2, 0]}}
  a29: {tree: walk, mode: once, blackboard: {Goal: [-11.2, 2.4, 0]}}
  a30: {tree: walk, mode: once, blackboard: {Goal: [-12.4, -2.4, 0]}}
  a31: {tree: walk, mode: once, blackboard: {Goal: [-12.4, -1.2, 0]}}
  a32: {tree: walk, mode: once, blackboard: {Goal: [-12.4, 0, 0]}}
  a33: {tree: walk, mode: once, blackboard: {Goal: [-12.4, 1.2, 0]}}
  a34: {tree: walk, mode: once, blackboard: {Goal: [-12.4, 2.4, 0]}}
  a35: {tree: walk, mode: once, blackboard: {Goal: [-13.6, -2.4, 0]}}
  a36: {tree: walk, mode: once, blackboard: {Goal: [-13.6, -1.2, 0]}}
  a37: {tree: walk, mode: once, blackboard: {Goal: [-13.6, 0, 0]}}
  a38: {tree: walk, mode: once, blackboard: {Goal: [-13.6, 1.2, 0]}}
  a39: {tree: walk, mode: once, blackboard: {Goal: [-13.6, 2.4, 0]}}

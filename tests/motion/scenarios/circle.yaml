scenario: circle
about: Each of a circle walks to the opposite side.
unit: m
dt: 0.033333
ticks: 600
nav: field.obj
trees:
  - {tree: walk, unit: m, blackboard: {Goal: vector}, root: {type: sequence, name: Walk, children: [{type: move_to, key: Goal}]}}
actors:
  a0: {position: [10, 0, 0], motion: copse, speed: 3}
  a1: {position: [9.81, 1.95, 0], motion: copse, speed: 3}
  a2: {position: [9.24, 3.83, 0], motion: copse, speed: 3}
  a3: {position: [8.31, 5.56, 0], motion: copse, speed: 3}
  a4: {position: [7.07, 7.07, 0], motion: copse, speed: 3}
  a5: {position: [5.56, 8.31, 0], motion: copse, speed: 3}
  a6: {position: [3.83, 9.24, 0], motion: copse, speed: 3}
  a7: {position: [1.95, 9.81, 0], motion: copse, speed: 3}
  a8: {position: [0, 10, 0], motion: copse, speed: 3}
  a9: {position: [-1.95, 9.81, 0], motion: copse, speed: 3}
  a10: {position: [-3.83, 9.24, 0], motion: copse, speed: 3}
  a11: {position: [-5.56, 8.31, 0], motion: copse, speed: 3}
  a12: {position: [-7.07, 7.07, 0], motion: copse, speed: 3}
  a13: {position: [-8.31, 5.56, 0], motion: copse, speed: 3}
  a14: {position: [-9.24, 3.83, 0], motion: copse, speed: 3}
  a15: {position: [-9.81, 1.95, 0], motion: copse, speed: 3}
  a16: {position: [-10, 0, 0], motion: copse, speed: 3}
  a17: {position: [-9.81, -1.95, 0], motion: copse, speed: 3}
  a18: {position: [-9.24, -3.83, 0], motion: copse, speed: 3}
  a19: {position: [-8.31, -5.56, 0], motion: copse, speed: 3}
  a20: {position: [-7.07, -7.07, 0], motion: copse, speed: 3}
  a21: {position: [-5.56, -8.31, 0], motion: copse, speed: 3}
  a22: {position: [-3.83, -9.24, 0], motion: copse, speed: 3}
  a23: {position: [-1.95, -9.81, 0], motion: copse, speed: 3}
  a24: {position: [0, -10, 0], motion: copse, speed: 3}
  a25: {position: [1.95, -9.81, 0], motion: copse, speed: 3}
  a26: {position: [3.83, -9.24, 0], motion: copse, speed: 3}
  a27: {position: [5.56, -8.31, 0], motion: copse, speed: 3}
  a28: {position: [7.07, -7.07, 0], motion: copse, speed: 3}
  a29: {position: [8.31, -5.56, 0], motion: copse, speed: 3}
  a30: {position: [9.24, -3.83, 0], motion: copse, speed: 3}
  a31: {position: [9.81, -1.95, 0], motion: copse, speed: 3}
agents:
  a0: {tree: walk, mode: once, blackboard: {Goal: [-10, 0, 0]}}
  a1: {tree: walk, mode: once, blackboard: {Goal: [-9.81, -1.95, 0]}}
  a2: {tree: walk, mode: once, blackboard: {Goal: [-9.24, -3.83, 0]}}
  a3: {tree: walk, mode: once, blackboard: {Goal: [-8.31, -5.56, 0]}}
  a4: {tree: walk, mode: once, blackboard: {Goal: [-7.07, -7.07, 0]}}
  a5: {tree: walk, mode: once, blackboard: {Goal: [-5.56, -8.31, 0]}}
  a6: {tree: walk, mode: once, blackboard: {Goal: [-3.83, -9.24, 0]}}
  a7: {tree: walk, mode: once, blackboard: {Goal: [-1.95, -9.81, 0]}}
  a8: {tree: walk, mode: once, blackboard: {Goal: [0, -10, 0]}}
  a9: {tree: walk, mode: once, blackboard: {Goal: [1.95, -9.81, 0]}}
  a10: {tree: walk, mode: once, blackboard: {Goal: [3.83, -9.24, 0]}}
  a11: {tree: walk, mode: once, blackboard: {Goal: [5.56, -8.31, 0]}}
  a12: {tree: walk, mode: once, blackboard: {Goal: [7.07, -7.07, 0]}}
  a13: {tree: walk, mode: once, blackboard: {Goal: [8.31, -5.56, 0]}}
  a14: {tree: walk, mode: once, blackboard: {Goal: [9.24, -3.83, 0]}}
  a15: {tree: walk, mode: once, blackboard: {Goal: [9.81, -1.95, 0]}}
  a16: {tree: walk, mode: once, blackboard: {Goal: [10, 0, 0]}}
  a17: {tree: walk, mode: once, blackboard: {Goal: [9.81, 1.95, 0]}}
  a18: {tree: walk, mode: once, blackboard: {Goal: [9.24, 3.83, 0]}}
  a19: {tree: walk, mode: once, blackboard: {Goal: [8.31, 5.56, 0]}}
  a20: {tree: walk, mode: once, blackboard: {Goal: [7.07, 7.07, 0]}}
  a21: {tree: walk, mode: once, blackboard: {Goal: [5.56, 8.31, 0]}}
  a22: {tree: walk, mode: once, blackboard: {Goal: [3.83, 9.24, 0]}}
  a23: {tree: walk, mode: once, blackboard: {Goal: [1.95, 9.81, 0]}}
  a24: {tree: walk, mode: once, blackboard: {Goal: [0, 10, 0]}}
  a25: {tree: walk, mode: once, blackboard: {Goal: [-1.95, 9.81, 0]}}
  a26: {tree: walk, mode: once, blackboard: {Goal: [-3.83, 9.24, 0]}}
  a27: {tree: walk, mode: once, blackboard: {Goal: [-5.56, 8.31, 0]}}
  a28: {tree: walk, mode: once, blackboard: {Goal: [-7.07, 7.07, 0]}}
  a29: {tree: walk, mode: once, blackboard: {Goal: [-8.31, 5.56, 0]}}
  a30: {tree: walk, mode: once, blackboard: {Goal: [-9.24, 3.83, 0]}}
  a31: {tree: walk, mode: once, blackboard: {Goal: [-9.81, 1.95, 0]}}

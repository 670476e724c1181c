scenario: door
about: A crowd gets through a door.
unit: m
dt: 0.033333
ticks: 500
nav: door.obj
trees:
  - {tree: walk, unit: m, blackboard: {Goal: vector}, root: {type: sequence, name: Walk, children: [{type: move_to, key: Goal}]}}
actors:
  a0: {position: [-4, -4.2, 0], motion: copse, speed: 3}
  a1: {position: [-4, -3, 0], motion: copse, speed: 3}
  a2: {position: [-4, -1.8, 0], motion: copse, speed: 3}
  a3: {position: [-4, -0.6, 0], motion: copse, speed: 3}
  a4: {position: [-4, 0.6, 0], motion: copse, speed: 3}
  a5: {position: [-4, 1.8, 0], motion: copse, speed: 3}
  a6: {position: [-4, 3, 0], motion: copse, speed: 3}
  a7: {position: [-4, 4.2, 0], motion: copse, speed: 3}
  a8: {position: [-5.2, -4.2, 0], motion: copse, speed: 3}
  a9: {position: [-5.2, -3, 0], motion: copse, speed: 3}
  a10: {position: [-5.2, -1.8, 0], motion: copse, speed: 3}
  a11: {position: [-5.2, -0.6, 0], motion: copse, speed: 3}
  a12: {position: [-5.2, 0.6, 0], motion: copse, speed: 3}
  a13: {position: [-5.2, 1.8, 0], motion: copse, speed: 3}
  a14: {position: [-5.2, 3, 0], motion: copse, speed: 3}
  a15: {position: [-5.2, 4.2, 0], motion: copse, speed: 3}
  a16: {position: [-6.4, -4.2, 0], motion: copse, speed: 3}
  a17: {position: [-6.4, -3, 0], motion: copse, speed: 3}
  a18: {position: [-6.4, -1.8, 0], motion: copse, speed: 3}
  a19: {position: [-6.4, -0.6, 0], motion: copse, speed: 3}
  a20: {position: [-6.4, 0.6, 0], motion: copse, speed: 3}
  a21: {position: [-6.4, 1.8, 0], motion: copse, speed: 3}
  a22: {position: [-6.4, 3, 0], motion: copse, speed: 3}
  a23: {position: [-6.4, 4.2, 0], motion: copse, speed: 3}
  a24: {position: [-7.6, -4.2, 0], motion: copse, speed: 3}
  a25: {position: [-7.6, -3, 0], motion: copse, speed: 3}
  a26: {position: [-7.6, -1.8, 0], motion: copse, speed: 3}
  a27: {position: [-7.6, -0.6, 0], motion: copse, speed: 3}
  a28: {position: [-7.6, 0.6, 0], motion: copse, speed: 3}
  a29: {position: [-7.6, 1.8, 0], motion: copse, speed: 3}
  a30: {position: [-7.6, 3, 0], motion: copse, speed: 3}
  a31: {position: [-7.6, 4.2, 0], motion: copse, speed: 3}
  a32: {position: [-8.8, -4.2, 0], motion: copse, speed: 3}
  a33: {position: [-8.8, -3, 0], motion: copse, speed: 3}
  a34: {position: [-8.8, -1.8, 0], motion: copse, speed: 3}
  a35: {position: [-8.8, -0.6, 0], motion: copse, speed: 3}
  a36: {position: [-8.8, 0.6, 0], motion: copse, speed: 3}
  a37: {position: [-8.8, 1.8, 0], motion: copse, speed: 3}
  a38: {position: [-8.8, 3, 0], motion: copse, speed: 3}
  a39: {position: [-8.8, 4.2, 0], motion: copse, speed: 3}
agents:
  a0: {tree: walk, mode: once, blackboard: {Goal: [12, -4.2, 0]}}
  a1: {tree: walk, mode: once, blackboard: {Goal: [12, -3, 0]}}
  a2: {tree: walk, mode: once, blackboard: {Goal: [12, -1.8, 0]}}
  a3: {tree: walk, mode: once, blackboard: {Goal: [12, -0.6, 0]}}
  a4: {tree: walk, mode: once, blackboard: {Goal: [12, 0.6, 0]}}
  a5: {tree: walk, mode: once, blackboard: {Goal: [12, 1.8, 0]}}
  a6: {tree: walk, mode: once, blackboard: {Goal: [12, 3, 0]}}
  a7: {tree: walk, mode: once, blackboard: {Goal: [12, 4.2, 0]}}
  a8: {tree: walk, mode: once, blackboard: {Goal: [10.8, -4.2, 0]}}
  a9: {tree: walk, mode: once, blackboard: {Goal: [10.8, -3, 0]}}
  a10: {tree: walk, mode: once, blackboard: {Goal: [10.8, -1.8, 0]}}
  a11: {tree: walk, mode: once, blackboard: {Goal: [10.8, -0.6, 0]}}
  a12: {tree: walk, mode: once, blackboard: {Goal: [10.8, 0.6, 0]}}
  a13: {tree: walk, mode: once, blackboard: {Goal: [10.8, 1.8, 0]}}
  a14: {tree: walk, mode: once, blackboard: {Goal: [10.8, 3, 0]}}
  a15: {tree: walk, mode: once, blackboard: {Goal: [10.8, 4.2, 0]}}
  a16: {tree: walk, mode: once, blackboard: {Goal: [9.6, -4.2, 0]}}
  a17: {tree: walk, mode: once, blackboard: {Goal: [9.6, -3, 0]}}
  a18: {tree: walk, mode: once, blackboard: {Goal: [9.6, -1.8, 0]}}
  a19: {tree: walk, mode: once, blackboard: {Goal: [9.6, -0.6, 0]}}
  a20: {tree: walk, mode: once, blackboard: {Goal: [9.6, 0.6, 0]}}
  a21: {tree: walk, mode: once, blackboard: {Goal: [9.6, 1.8, 0]}}
  a22: {tree: walk, mode: once, blackboard: {Goal: [9.6, 3, 0]}}
  a23: {tree: walk, mode: once, blackboard: {Goal: [9.6, 4.2, 0]}}
  a24: {tree: walk, mode: once, blackboard: {Goal: [8.4, -4.2, 0]}}
  a25: {tree: walk, mode: once, blackboard: {Goal: [8.4, -3, 0]}}
  a26: {tree: walk, mode: once, blackboard: {Goal: [8.4, -1.8, 0]}}
  a27: {tree: walk, mode: once, blackboard: {Goal: [8.4, -0.6, 0]}}
  a28: {tree: walk, mode: once, blackboard: {Goal: [8.4, 0.6, 0]}}
  a29: {tree: walk, mode: once, blackboard: {Goal: [8.4, 1.8, 0]}}
  a30: {tree: walk, mode: once, blackboard: {Goal: [8.4, 3, 0]}}
  a31: {tree: walk, mode: once, blackboard: {Goal: [8.4, 4.2, 0]}}
  a32: {tree: walk, mode: once, blackboard: {Goal: [7.2, -4.2, 0]}}
  a33: {tree: walk, mode: once, blackboard: {Goal: [7.2, -3, 0]}}
  a34: {tree: walk, mode: once, blackboard: {Goal: [7.2, -1.8, 0]}}
  a35: {tree: walk, mode: once, blackboard: {Goal: [7.2, -0.6, 0]}}
  a36: {tree: walk, mode: once, blackboard: {Goal: [7.2, 0.6, 0]}}
  a37: {tree: walk, mode: once, blackboard: {Goal: [7.2, 1.8, 0]}}
  a38: {tree: walk, mode: once, blackboard: {Goal: [7.2, 3, 0]}}
  a39: {tree: walk, mode: once, blackboard: {Goal: [7.2, 4.2, 0]}}

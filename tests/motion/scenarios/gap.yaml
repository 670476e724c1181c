scenario: gap
about: Fifty against fifty get through a gap of 4 m.
unit: m
dt: 0.033333
ticks: 800
nav: gap.obj
trees:
  - {tree: walk, unit: m, blackboard: {Goal: vector}, root: {type: sequence, name: Walk, children: [{type: move_to, key: Goal}]}}
actors:
  a0: {position: [-8, -5.4, 0], motion: copse, speed: 3}
  a1: {position: [-8, -4.2, 0], motion: copse, speed: 3}
  a2: {position: [-8, -3, 0], motion: copse, speed: 3}
  a3: {position: [-8, -1.8, 0], motion: copse, speed: 3}
  a4: {position: [-8, -0.6, 0], motion: copse, speed: 3}
  a5: {position: [-8, 0.6, 0], motion: copse, speed: 3}
  a6: {position: [-8, 1.8, 0], motion: copse, speed: 3}
  a7: {position: [-8, 3, 0], motion: copse, speed: 3}
  a8: {position: [-8, 4.2, 0], motion: copse, speed: 3}
  a9: {position: [-8, 5.4, 0], motion: copse, speed: 3}
  a10: {position: [-9.2, -5.4, 0], motion: copse, speed: 3}
  a11: {position: [-9.2, -4.2, 0], motion: copse, speed: 3}
  a12: {position: [-9.2, -3, 0], motion: copse, speed: 3}
  a13: {position: [-9.2, -1.8, 0], motion: copse, speed: 3}
  a14: {position: [-9.2, -0.6, 0], motion: copse, speed: 3}
  a15: {position: [-9.2, 0.6, 0], motion: copse, speed: 3}
  a16: {position: [-9.2, 1.8, 0], motion: copse, speed: 3}
  a17: {position: [-9.2, 3, 0], motion: copse, speed: 3}
  a18: {position: [-9.2, 4.2, 0], motion: copse, speed: 3}
  a19: {position: [-9.2, 5.4, 0], motion: copse, speed: 3}
  a20: {position: [-10.4, -5.4, 0], motion: copse, speed: 3}
  a21: {position: [-10.4, -4.2, 0], motion: copse, speed: 3}
  a22: {position: [-10.4, -3, 0], motion: copse, speed: 3}
  a23: {position: [-10.4, -1.8, 0], motion: copse, speed: 3}
  a24: {position: [-10.4, -0.6, 0], motion: copse, speed: 3}
  a25: {position: [-10.4, 0.6, 0], motion: copse, speed: 3}
  a26: {position: [-10.4, 1.8, 0], motion: copse, speed: 3}
  a27: {position: [-10.4, 3, 0], motion: copse, speed: 3}
  a28: {position: [-10.4, 4.2, 0], motion: copse, speed: 3}
  a29: {position: [-10.4, 5.4, 0], motion: copse, speed: 3}
  a30: {position: [-11.6, -5.4, 0], motion: copse, speed: 3}
  a31: {position: [-11.6, -4.2, 0], motion: copse, speed: 3}
  a32: {position: [-11.6, -3, 0], motion: copse, speed: 3}
  a33: {position: [-11.6, -1.8, 0], motion: copse, speed: 3}
  a34: {position: [-11.6, -0.6, 0], motion: copse, speed: 3}
  a35: {position: [-11.6, 0.6, 0], motion: copse, speed: 3}
  a36: {position: [-11.6, 1.8, 0], motion: copse, speed: 3}
  a37: {position: [-11.6, 3, 0], motion: copse, speed: 3}
  a38: {position: [-11.6, 4.2, 0], motion: copse, speed: 3}
  a39: {position: [-11.6, 5.4, 0], motion: copse, speed: 3}
  a40: {position: [-12.8, -5.4, 0], motion: copse, speed: 3}
  a41: {position: [-12.8, -4.2, 0], motion: copse, speed: 3}
  a42: {position: [-12.8, -3, 0], motion: copse, speed: 3}
  a43: {position: [-12.8, -1.8, 0], motion: copse, speed: 3}
  a44: {position: [-12.8, -0.6, 0], motion: copse, speed: 3}
  a45: {position: [-12.8, 0.6, 0], motion: copse, speed: 3}
  a46: {position: [-12.8, 1.8, 0], motion: copse, speed: 3}
  a47: {position: [-12.8, 3, 0], motion: copse, speed: 3}
  a48: {position: [-12.8, 4.2, 0], motion: copse, speed: 3}
  a49: {position: [-12.8, 5.4, 0], motion: copse, speed: 3}
  a50: {position: [8, -5.4, 0], motion: copse, speed: 3}
  a51: {position: [8, -4.2, 0], motion: copse, speed: 3}
  a52: {position: [8, -3, 0], motion: copse, speed: 3}
  a53: {position: [8, -1.8, 0], motion: copse, speed: 3}
  a54: {position: [8, -0.6, 0], motion: copse, speed: 3}
  a55: {position: [8, 0.6, 0], motion: copse, speed: 3}
  a56: {position: [8, 1.8, 0], motion: copse, speed: 3}
  a57: {position: [8, 3, 0], motion: copse, speed: 3}
  a58: {position: [8, 4.2, 0], motion: copse, speed: 3}
  a59: {position: [8, 5.4, 0], motion: copse, speed: 3}
  a60: {position: [9.2, -5.4, 0], motion: copse, speed: 3}
  a61: {position: [9.2, -4.2, 0], motion: copse, speed: 3}
  a62: {position: [9.2, -3, 0], motion: copse, speed: 3}
  a63: {position: [9.2, -1.8, 0], motion: copse, speed: 3}
  a64: {position: [9.2, -0.6, 0], motion: copse, speed: 3}
  a65: {position: [9.2, 0.6, 0], motion: copse, speed: 3}
  a66: {position: [9.2, 1.8, 0], motion: copse, speed: 3}
  a67: {position: [9.2, 3, 0], motion: copse, speed: 3}
  a68: {position: [9.2, 4.2, 0], motion: copse, speed: 3}
  a69: {position: [9.2, 5.4, 0], motion: copse, speed: 3}
  a70: {position: [10.4, -5.4, 0], motion: copse, speed: 3}
  a71: {position: [10.4, -4.2, 0], motion: copse, speed: 3}
  a72: {position: [10.4, -3, 0], motion: copse, speed: 3}
  a73: {position: [10.4, -1.8, 0], motion: copse, speed: 3}
  a74: {position: [10.4, -0.6, 0], motion: copse, speed: 3}
  a75: {position: [10.4, 0.6, 0], motion: copse, speed: 3}
  a76: {position: [10.4, 1.8, 0], motion: copse, speed: 3}
  a77: {position: [10.4, 3, 0], motion: copse, speed: 3}
  a78: {position: [10.4, 4.2, 0], motion: copse, speed: 3}
  a79: {position: [10.4, 5.4, 0], motion: copse, speed: 3}
  a80: {position: [11.6, -5.4, 0], motion: copse, speed: 3}
  a81: {position: [11.6, -4.2, 0], motion: copse, speed: 3}
  a82: {position: [11.6, -3, 0], motion: copse, speed: 3}
  a83: {position: [11.6, -1.8, 0], motion: copse, speed: 3}
  a84: {position: [11.6, -0.6, 0], motion: copse, speed: 3}
  a85: {position: [11.6, 0.6, 0], motion: copse, speed: 3}
  a86: {position: [11.6, 1.8, 0], motion: copse, speed: 3}
  a87: {position: [11.6, 3, 0], motion: copse, speed: 3}
  a88: {position: [11.6, 4.2, 0], motion: copse, speed: 3}
  a89: {position: [11.6, 5.4, 0], motion: copse, speed: 3}
  a90: {position: [12.8, -5.4, 0], motion: copse, speed: 3}
  a91: {position: [12.8, -4.2, 0], motion: copse, speed: 3}
  a92: {position: [12.8, -3, 0], motion: copse, speed: 3}
  a93: {position: [12.8, -1.8, 0], motion: copse, speed: 3}
  a94: {position: [12.8, -0.6, 0], motion: copse, speed: 3}
  a95: {position: [12.8, 0.6, 0], motion: copse, speed: 3}
  a96: {position: [12.8, 1.8, 0], motion: copse, speed: 3}
  a97: {position: [12.8, 3, 0], motion: copse, speed: 3}
  a98: {position: [12.8, 4.2, 0], motion: copse, speed: 3}
  a99: {position: [12.8, 5.4, 0], motion: copse, speed: 3}
agents:
  a0: {tree: walk, mode: once, blackboard: {Goal: [8, -5.4, 0]}}
  a1: {tree: walk, mode: once, blackboard: {Goal: [8, -4.2, 0]}}
  a2: {tree: walk, mode: once, blackboard: {Goal: [8, -3, 0]}}
  a3: {tree: walk, mode: once, blackboard: {Goal: [8, -1.8, 0]}}
  a4: {tree: walk, mode: once, blackboard: {Goal: [8, -0.6, 0]}}
  a5: {tree: walk, mode: once, blackboard: {Goal: [8, 0.6, 0]}}
  a6: {tree: walk, mode: once, blackboard: {Goal: [8, 1.8, 0]}}
  a7: {tree: walk, mode: once, blackboard: {Goal: [8, 3, 0]}}
  a8: {tree: walk, mode: once, blackboard: {Goal: [8, 4.2, 0]}}
  a9: {tree: walk, mode: once, blackboard: {Goal: [8, 5.4, 0]}}
  a10: {tree: walk, mode: once, blackboard: {Goal: [9.2, -5.4, 0]}}
  a11: {tree: walk, mode: once, blackboard: {Goal: [9.2, -4.2, 0]}}
  a12: {tree: walk, mode: once, blackboard: {Goal: [9.2, -3, 0]}}
  a13: {tree: walk, mode: once, blackboard: {Goal: [9.2, -1.8, 0]}}
  a14: {tree: walk, mode: once, blackboard: {Goal: [9.2, -0.6, 0]}}
  a15: {tree: walk, mode: once, blackboard: {Goal: [9.2, 0.6, 0]}}
  a16: {tree: walk, mode: once, blackboard: {Goal: [9.2, 1.8, 0]}}
  a17: {tree: walk, mode: once, blackboard: {Goal: [9.2, 3, 0]}}
  a18: {tree: walk, mode: once, blackboard: {Goal: [9.2, 4.2, 0]}}
  a19: {tree: walk, mode: once, blackboard: {Goal: [9.2, 5.4, 0]}}
  a20: {tree: walk, mode: once, blackboard: {Goal: [10.4, -5.4, 0]}}
  a21: {tree: walk, mode: once, blackboard: {Goal: [10.4, -4.2, 0]}}
  a22: {tree: walk, mode: once, blackboard: {Goal: [10.4, -3, 0]}}
  a23: {tree: walk, mode: once, blackboard: {Goal: [10.4, -1.8, 0]}}
  a24: {tree: walk, mode: once, blackboard: {Goal: [10.4, -0.6, 0]}}
  a25: {tree: walk, mode: once, blackboard: {Goal: [10.4, 0.6, 0]}}
  a26: {tree: walk, mode: once, blackboard: {Goal: [10.4, 1.8, 0]}}
  a27: {tree: walk, mode: once, blackboard: {Goal: [10.4, 3, 0]}}
  a28: {tree: walk, mode: once, blackboard: {Goal: [10.4, 4.2, 0]}}
  a29: {tree: walk, mode: once, blackboard: {Goal: [10.4, 5.4, 0]}}
  a30: {tree: walk, mode: once, blackboard: {Goal: [11.6, -5.4, 0]}}
  a31: {tree: walk, mode: once, blackboard: {Goal: [11.6, -4.2, 0]}}
  a32: {tree: walk, mode: once, blackboard: {Goal: [11.6, -3, 0]}}
  a33: {tree: walk, mode: once, blackboard: {Goal: [11.6, -1.8, 0]}}
  a34: {tree: walk, mode: once, blackboard: {Goal: [11.6, -0.6, 0]}}
  a35: {tree: walk, mode: once, blackboard: {Goal: [11.6, 0.6, 0]}}
  a36: {tree: walk, mode: once, blackboard: {Goal: [11.6, 1.8, 0]}}
  a37: {tree: walk, mode: once, blackboard: {Goal: [11.6, 3, 0]}}
  a38: {tree: walk, mode: once, blackboard: {Goal: [11.6, 4.2, 0]}}
  a39: {tree: walk, mode: once, blackboard: {Goal: [11.6, 5.4, 0]}}
  a40: {tree: walk, mode: once, blackboard: {Goal: [12.8, -5.4, 0]}}
  a41: {tree: walk, mode: once, blackboard: {Goal: [12.8, -4.2, 0]}}
  a42: {tree: walk, mode: once, blackboard: {Goal: [12.8, -3, 0]}}
  a43: {tree: walk, mode: once, blackboard: {Goal: [12.8, -1.8, 0]}}
  a44: {tree: walk, mode: once, blackboard: {Goal: [12.8, -0.6, 0]}}
  a45: {tree: walk, mode: once, blackboard: {Goal: [12.8, 0.6, 0]}}
  a46: {tree: walk, mode: once, blackboard: {Goal: [12.8, 1.8, 0]}}
  a47: {tree: walk, mode: once, blackboard: {Goal: [12.8, 3, 0]}}
  a48: {tree: walk, mode: once, blackboard: {Goal: [12.8, 4.2, 0]}}
  a49: {tree: walk, mode: once, blackboard: {Goal: [12.8, 5.4, 0]}}
  a50: {tree: walk, mode: once, blackboard: {Goal: [-8, -5.4, 0]}}
  a51: {tree: walk, mode: once, blackboard: {Goal: [-8, -4.2, 0]}}
  a52: {tree: walk, mode: once, blackboard: {Goal: [-8, -3, 0]}}
  a53: {tree: walk, mode: once, blackboard: {Goal: [-8, -1.8, 0]}}
  a54: {tree: walk, mode: once, blackboard: {Goal: [-8, -0.6, 0]}}
  a55: {tree: walk, mode: once, blackboard: {Goal: [-8, 0.6, 0]}}
  a56: {tree: walk, mode: once, blackboard: {Goal: [-8, 1.8, 0]}}
  a57: {tree: walk, mode: once, blackboard: {Goal: [-8, 3, 0]}}
  a58: {tree: walk, mode: once, blackboard: {Goal: [-8, 4.2, 0]}}
  a59: {tree: walk, mode: once, blackboard: {Goal: [-8, 5.4, 0]}}
  a60: {tree: walk, mode: once, blackboard: {Goal: [-9.2, -5.4, 0]}}
  a61: {tree: walk, mode: once, blackboard: {Goal: [-9.2, -4.2, 0]}}
  a62: {tree: walk, mode: once, blackboard: {Goal: [-9.2, -3, 0]}}
  a63: {tree: walk, mode: once, blackboard: {Goal: [-9.2, -1.8, 0]}}
  a64: {tree: walk, mode: once, blackboard: {Goal: [-9.2, -0.6, 0]}}
  a65: {tree: walk, mode: once, blackboard: {Goal: [-9.2, 0.6, 0]}}
  a66: {tree: walk, mode: once, blackboard: {Goal: [-9.2, 1.8, 0]}}
  a67: {tree: walk, mode: once, blackboard: {Goal: [-9.2, 3, 0]}}
  a68: {tree: walk, mode: once, blackboard: {Goal: [-9.2, 4.2, 0]}}
  a69: {tree: walk, mode: once, blackboard: {Goal: [-9.2, 5.4, 0]}}
  a70: {tree: walk, mode: once, blackboard: {Goal: [-10.4, -5.4, 0]}}
  a71: {tree: walk, mode: once, blackboard: {Goal: [-10.4, -4.2, 0]}}
  a72: {tree: walk, mode: once, blackboard: {Goal: [-10.4, -3, 0]}}
  a73: {tree: walk, mode: once, blackboard: {Goal: [-10.4, -1.8, 0]}}
  a74: {tree: walk, mode: once, blackboard: {Goal: [-10.4, -0.6, 0]}}
  a75: {tree: walk, mode: once, blackboard: {Goal: [-10.4, 0.6, 0]}}
  a76: {tree: walk, mode: once, blackboard: {Goal: [-10.4, 1.8, 0]}}
  a77: {tree: walk, mode: once, blackboard: {Goal: [-10.4, 3, 0]}}
  a78: {tree: walk, mode: once, blackboard: {Goal: [-10.4, 4.2, 0]}}
  a79: {tree: walk, mode: once, blackboard: {Goal: [-10.4, 5.4, 0]}}
  a80: {tree: walk, mode: once, blackboard: {Goal: [-11.6, -5.4, 0]}}
  a81: {tree: walk, mode: once, blackboard: {Goal: [-11.6, -4.2, 0]}}
  a82: {tree: walk, mode: once, blackboard: {Goal: [-11.6, -3, 0]}}
  a83: {tree: walk, mode: once, blackboard: {Goal: [-11.6, -1.8, 0]}}
  a84: {tree: walk, mode: once, blackboard: {Goal: [-11.6, -0.6, 0]}}
  a85: {tree: walk, mode: once, blackboard: {Goal: [-11.6, 0.6, 0]}}
  a86: {tree: walk, mode: once, blackboard: {Goal: [-11.6, 1.8, 0]}}
  a87: {tree: walk, mode: once, blackboard: {Goal: [-11.6, 3, 0]}}
  a88: {tree: walk, mode: once, blackboard: {Goal: [-11.6, 4.2, 0]}}
  a89: {tree: walk, mode: once, blackboard: {Goal: [-11.6, 5.4, 0]}}
  a90: {tree: walk, mode: once, blackboard: {Goal: [-12.8, -5.4, 0]}}
  a91: {tree: walk, mode: once, blackboard: {Goal: [-12.8, -4.2, 0]}}
  a92: {tree: walk, mode: once, blackboard: {Goal: [-12.8, -3, 0]}}
  a93: {tree: walk, mode: once, blackboard: {Goal: [-12.8, -1.8, 0]}}
  a94: {tree: walk, mode: once, blackboard: {Goal: [-12.8, -0.6, 0]}}
  a95: {tree: walk, mode: once, blackboard: {Goal: [-12.8, 0.6, 0]}}
  a96: {tree: walk, mode: once, blackboard: {Goal: [-12.8, 1.8, 0]}}
  a97: {tree: walk, mode: once, blackboard: {Goal: [-12.8, 3, 0]}}
  a98: {tree: walk, mode: once, blackboard: {Goal: [-12.8, 4.2, 0]}}
  a99: {tree: walk, mode: once, blackboard: {Goal: [-12.8, 5.4, 0]}}

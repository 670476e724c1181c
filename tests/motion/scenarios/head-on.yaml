scenario: head-on
about: Two that meet head on pass each other.
unit: m
dt: 0.033333
ticks: 130
nav: field.obj
trees:
  - {tree: walk, unit: m, blackboard: {Goal: vector}, root: {type: sequence, name: Walk, children: [{type: move_to, key: Goal}]}}
actors:
  a0: {position: [-5, 0, 0], motion: copse, speed: 3}
  a1: {position: [5, 0, 0], motion: copse, speed: 3}
agents:
  a0: {tree: walk, mode: once, blackboard: {Goal: [5, 0, 0]}}
  a1: {tree: walk, mode: once, blackboard: {Goal: [-5, 0, 0]}}

scenario: medley
about: Every kind of motion at once, for runs with crashes and restarts.
unit: m
dt: 0.08
ticks: 45
nav: keep.obj
nav_settings: keep.yaml
trees:
  - tree: walk
    unit: m
    blackboard: {Goal: vector, Friend: actor}
    root:
      type: sequence
      services: [{type: face, key: Friend}]
      children: [{type: move_to, key: Goal}]
  - tree: chase
    unit: m
    blackboard: {Prey: actor}
    root:
      type: sequence
      services: [{type: sense, tags: [Prey], half_angle: 180, target: Prey}]
      children: [{type: face, key: Prey}, {type: move_to, key: Prey, radius: 0.5}]
actors:
  jumper: {position: [12, 0, 0], motion: copse, speed: 4, tags: [Prey]}
  hound: {position: [8, 3, 0], forward: [-1, 0, 0], motion: copse, speed: 5, pace: 2}
  climber: {position: [-18, 8, 0], motion: copse, speed: 5}
  steered: {position: [-3, -3, 0], motion: steer, speed: 4}
  walked: {position: [9, -3, 0], speed: 3}
  twin: {position: [3, -3, 0], motion: copse}
  other_twin: {position: [3, -3, 0], motion: copse}
agents:
  jumper: {tree: walk, mode: once, blackboard: {Goal: [23, 1, 1]}}
  hound: {tree: chase}
  climber: {tree: walk, mode: once, blackboard: {Goal: [-5, 5, 4], Friend: jumper}}
  steered: {tree: walk, mode: once, blackboard: {Goal: [8, -3, 0]}}
  walked: {tree: walk, mode: once, blackboard: {Goal: [0, -3, 0], Friend: climber}}
script:
  - {tick: 8, actors: {climber: {position: [-15, 7, 0.5]}}}
  - {tick: 20, actors: {twin: null, walked: {motion: copse}}}
require:
  - {line: jumper link_entered jump, by: 15}
  - {line: jumper link_left jump, by: 30}
  - {line: jumper finish move_to success, by: 45}
  - {line: climber finish move_to success, by: 45}
  - {line: steered finish move_to success, by: 45}
  - {line: walked finish move_to success, by: 45}

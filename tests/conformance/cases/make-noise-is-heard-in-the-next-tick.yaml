scenario: make-noise-is-heard-in-the-next-tick
about: "A noise carries for the listener's hearing times its loudness, and makes it look whatever its countdown."
source: spec
rules: [B93]
trees:
  - tree: crier
    root:
      type: sequence
      children:
        - {type: wait, duration: 0.2}
        - {type: make_noise, loudness: 2}
        - {type: wait}
  - tree: listener
    blackboard: {Heard: actor}
    root:
      type: selector
      services: [{type: sense, target: Heard, tags: [Crier], range: 0, hearing: 100, interval: 9, deviation: 0}]
      children: [{type: wait}]
ticks: 6
actors: {crier: {tags: [Crier]}, near: {position: [190, 0, 0]}, far: {position: [210, 0, 0]}}
agents: {near: {tree: listener}, crier: {tree: crier}, far: {tree: listener}}
ignore: [finish]
show_keys: [Heard]
expect:
  - 1 near start wait
  - 1 crier start wait
  - 1 far start wait
  - 3 crier start make_noise
  - 4 near key Heard crier
  - 4 crier start wait

# How to bake yard.obj.
up: y
unit: m
areas:
  door:
    volumes: [{min: [-1, -1, -3], max: [1, 3, 3]}]

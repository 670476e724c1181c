tree: sentry
root:
  type: selector
  children:
    - {type: action, action: Shoot, decorators: [{type: custom, name: Ready, condition: Armed}]}
    - {type: action, action: Rest}

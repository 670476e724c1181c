. "$MANUAL/pages/daemon.sh"
sed -n '/^```yaml guard.yaml$/,/^```$/{/^```/!p}' "$MANUAL/../../docs/debugging.md" >guard.yaml
cat >castle.yaml <<'END'
scenario: castle
trees: [guard.yaml]
ticks: 13
actors: {a1: {}, a2: {}, a3: {}, a4: {}, a5: {}, a6: {}, guard7: {}, thief: {position: [325.568, 945.519, 0]}}
agents: {guard7: {tree: guard, blackboard: {Enemy: thief}}}
actions: {Patrol: {ticks: never}}
script:
  - {tick: 1, tag_cooldown: {tag: Ability.Attack, duration: 2}}
  - {tick: 13, set: {Health: 12}}
END
sed 's/^tree: guard/tree: sentry/' guard.yaml | copse tree push /dev/stdin
copse tree push guard.yaml
copse run --endpoint "$COPSE_ENDPOINT" castle.yaml && copse world pin castle latest

# TED with the lookups, slots and wording that our policies get. docs/choosing.md explains how.
recipe: default.v1
assistant_id: wexmoor-guide
language: en

importers:
  - name: rasa_rl_policies.TaskImporter
    tasks: example_bot/tasks.yml

policies:
  - name: RulePolicy
  - name: TEDPolicy
    simulated_stories: 500  # besides the project's five
    slot_sharing: true
    max_history: 3
    epochs: 30
    learning_rate: 0.003
    dense_dimension: {slots: 128}
    encoding_dimension: 128
    constrain_similarities: true

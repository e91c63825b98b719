recipe: default.v1
assistant_id: kurse
language: de
importers:
  - name: rasa_rl_policies.TaskImporter
    tasks: tasks.yml
policies:
  - name: RulePolicy
  - name: rasa_rl_policies.DCDAPolicy

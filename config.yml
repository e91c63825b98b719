recipe: default.v1
assistant_id: wexmoor-guide
language: en

importers:
  - name: rasa_rl_policies.TaskImporter
    tasks: example_bot/tasks.yml

# This is also what TaskImporter supplies to a config that has no pipeline.
pipeline:
  - name: WhitespaceTokenizer
  - name: CountVectorsFeaturizer
    min_ngram: 1
    max_ngram: 2
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 2
    max_ngram: 4
  - name: rasa_rl_policies.TaskFeaturizer
  - name: LogisticRegressionClassifier
    max_iter: 300
  - name: FallbackClassifier
    threshold: 0.55
    ambiguity_threshold: 0
  - name: rasa_rl_policies.TaskEntityExtractor

policies:
  - name: RulePolicy
  - name: rasa_rl_policies.DCDAPolicy
    agent: dqn
    slot_sharing: true
    random_seed: 0

- id: ruleslawyer
  name: Check the rules against proofs/lock.json
  description: Fails when an edit changes a finding, a verdict or the odds.
  entry: ruleslawyer ci
  language: python
  files: ^(spec|proofs)/
  pass_filenames: false

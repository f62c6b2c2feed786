(import '../training_config/recommended/english.jsonnet')(reasoner=false)

(import '../training_config/recommended/chinese.jsonnet')('resume')

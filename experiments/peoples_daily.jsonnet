(import '../training_config/recommended/chinese.jsonnet')('peoples_daily', reasoner=true, epochs=5)

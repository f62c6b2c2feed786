(import '../training_config/recommended/chinese.jsonnet')('peoples_daily', reasoner=false, epochs=5)

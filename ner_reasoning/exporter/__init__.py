"""From a trained model to the description that runtime/ runs."""

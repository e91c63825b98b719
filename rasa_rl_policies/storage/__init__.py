"""What a trained model holds: JSON and safetensors, each format with a version."""

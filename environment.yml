# A CPU-only install. In a clone: conda env create --file environment.yml
name: ner-reasoning
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  # OpenBLAS, since MKL alone is about 700 MB. torchvision must match torch's build.
  - pytorch=*=cpu_generic*
  - torchvision=*=cpu*
  - pip
  - pip:
      - .

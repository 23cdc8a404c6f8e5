from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["spacy_sentorder*"]), "spacy_sentorder.configs"],
    package_dir={"spacy_sentorder": "spacy_sentorder", "spacy_sentorder.configs": "configs"},
)

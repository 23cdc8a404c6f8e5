"""A tokenizer that follows `nlp.lang`, so that one config serves every language."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry


@registry.tokenizers("spacy_sentorder.DefaultTokenizer.v1")
def create_tokenizer() -> Callable[[Language], Any]:
    def create(nlp: Language) -> Any:
        default = {"tokenizer": nlp.default_config["nlp"]["tokenizer"]}
        return registry.resolve(default)["tokenizer"](nlp)

    return create

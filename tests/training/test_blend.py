import gzip
import json

from spacy_sentorder.training.mix import ACL_PUBLISHER, BLEND, blend


def test_the_blend_has_its_shares_and_only_acls_own_abstracts(tmp_path):
    for part in BLEND:
        records = [
            {"sentences": [part.corpus, publisher], "publisher": publisher}
            for publisher in (ACL_PUBLISHER, "Other")
        ]
        (tmp_path / part.corpus).mkdir(exist_ok=True)
        lines = "\n".join(map(json.dumps, records))
        (tmp_path / part.corpus / "train.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    texts = [record["sentences"] for record in blend(tmp_path, "train", 1000, seed=0)]
    assert len(texts) == 1000
    assert sum(text[0] == "wikipedia" for text in texts) == 1000 * BLEND[0].share
    assert {text[1] for text in texts if text[0] == "acl"} == {ACL_PUBLISHER}

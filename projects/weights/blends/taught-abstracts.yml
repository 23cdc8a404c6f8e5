# Abstracts, for base to teach fast.
- {corpus: acl, share: 60, only: {publisher: Association for Computational Linguistics}}
- {corpus: arxiv, share: 40}

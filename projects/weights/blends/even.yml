# As prose.yml, but with half of its texts from abstracts.
- {corpus: wikipedia, share: 36}
- {corpus: simplewiki, share: 10}
- {corpus: books, share: 22}
- {corpus: sotu, share: 3}
- {corpus: wikinews, share: 2, longest: 8}
- {corpus: wikipedia_articles, share: 10, longest: 14}
- {corpus: wikipedia_articles, share: 2, longest: 40}
- {corpus: acl, share: 54, only: {publisher: Association for Computational Linguistics}}
- {corpus: arxiv, share: 36}

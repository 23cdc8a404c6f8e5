# Abstracts are learnt early, so most goes to ordinary prose. Runs from whole articles teach
# sections, and how to order a long text.
- {corpus: wikipedia, share: 36}
- {corpus: simplewiki, share: 10}
- {corpus: books, share: 22}
- {corpus: sotu, share: 3}
- {corpus: wikinews, share: 2, longest: 8}
- {corpus: wikipedia_articles, share: 10, longest: 14}
- {corpus: wikipedia_articles, share: 2, longest: 40}
# The ACL Anthology also hosts other publishers' volumes, some of them under non-commercial terms.
- {corpus: acl, share: 9, only: {publisher: Association for Computational Linguistics}}
- {corpus: arxiv, share: 6}

# Only its dev split is used. It has no summaries: a lead section is a poor reference for a short run.
- {corpus: acl, share: 10, only: {publisher: Association for Computational Linguistics}}
- {corpus: arxiv, share: 6}
- {corpus: wikipedia, share: 24}
- {corpus: simplewiki, share: 5}
- {corpus: books, share: 14}
- {corpus: techdocs, share: 10, form: paragraphs, cap: 0.14}
- {corpus: guides, share: 8, form: paragraphs, cap: 0.3}
- {corpus: howto, share: 5, cap: 0.35}
- {corpus: news, share: 4, longest: 8, cap: 0.4}
# For sections.
- {corpus: wikipedia_articles, share: 2.5, longest: 14}
- {corpus: wikipedia_long, share: 1.2, longest: 200}
- {corpus: techdocs, share: 1.5, longest: 200, cap: 0.2}
- {corpus: guides, share: 1, longest: 200, cap: 0.3}

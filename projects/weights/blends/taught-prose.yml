# Short texts of ordinary prose, for base to teach fast.
- {corpus: wikipedia, share: 34, longest: 7}
- {corpus: books, share: 18, longest: 7}
- {corpus: techdocs, share: 20, form: paragraphs, cap: 0.14}
- {corpus: guides, share: 20, form: paragraphs, cap: 0.3}
- {corpus: howto, share: 4, cap: 0.35}
- {corpus: news, share: 4, longest: 7}

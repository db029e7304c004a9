- insert:
    - id: searchlayer
      name: searchlayer

# A patch replaces a row's whole config, so the stock fetch provider is named again.
- id: web
  config:
    searchProvider: searchlayer
    fetchProvider: http

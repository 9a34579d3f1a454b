# URLs and their query strings.
language: javascript
types:
  - {api: '{url,window,globalThis}.URL', is: URL}
  - {api: '{url,window,globalThis}.URLSearchParams', is: URLSearchParams}
  - {api: '{URL.parse,URL.clone,url.parse}()', is: URL}
  - {api: URL.searchParams, is: URLSearchParams}
sanitizers:
  - {api: '{URLSearchParams,URLSearchParams.toString}', rules: [xss, ssrf, open-redirect, path-traversal]}
behaviors:
  # A constant reference leaves the host to the base; any other may bring its own.
  - {api: '{URL,URL.parse}', when: {arg: 1}, unless: {arg: 0, matches: '\x00'}, op: derive, of: 1}
  - {api: '{URL,URL.parse,url.parse}', op: tidy, of: 0}
  - {api: URL.href, op: tidy, of: self, read: true}
  - {api: URL.clone, op: tidy, of: self}
  - {api: 'URL.{hostname,host,origin}', op: host, of: self, read: true}
  - {api: 'URL.{searchParams,query}', op: decode, of: self, read: true}
  - {api: 'URLSearchParams.{get,getAll,entries,values}', op: decode, of: self}
  # What these add is encoded, and cannot change the host.
  - {api: ['URLSearchParams.{set,append}', 'URL.{pathname,search,hash}='], op: clean}

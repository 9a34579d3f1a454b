# The DOM, React, Angular, Vue's router and jQuery.
language: javascript
types:
  - {api: '{window,document,globalThis}.location', is: location}
  - {api: window.document, is: document}
  - {api: react-router-dom, is: react-router}
  - {api: '{jQuery,jquery}', is: $}
  - {api: '@angular/core.inject()', when: {arg: 0, type: '@angular/router.ActivatedRoute'}, is: '@angular/router.ActivatedRoute'}
sources:
  # In the browser, a request goes out with the user's own rights, and the page's own address stays on its site.
  - {api: 'location.{search,hash}', label: page URL, safeFor: ssrf}
  - {api: '{location.href,document.URL,document.documentURI}', label: page URL, safeFor: [ssrf, open-redirect]}
  - {api: '{document.referrer,window.name}', label: page opener, safeFor: [ssrf, open-redirect]}
  - {api: ['react-router.{useSearchParams(),useParams(),useLocation().search,useLocation().hash}', 'vue-router.useRoute().{query,params,hash}'], label: page URL, safeFor: ssrf}
  - {api: '@angular/router.ActivatedRoute.{,snapshot.}{queryParams,queryParamMap,params,paramMap,fragment}', label: page URL, safeFor: ssrf}
sinks:
  - {api: ['*.{innerHTML,outerHTML,srcdoc}=', 'document.{write,writeln}', '*.createContextualFragment', '$().html'], args: 0, rule: xss, fix: &asText 'Set textContent, or clean the markup with DOMPurify.sanitize.'}
  - {api: '*.insertAdjacentHTML', args: 1, rule: xss, fix: *asText}
  - {api: '$().{append,prepend,after,before,replaceWith}', args: 0, textOnly: true, rule: xss, fix: *asText}
  - {api: jsx.dangerouslySetInnerHTML, args: 0.__html, rule: xss, fix: &asChild 'Render the value as a child, which is escaped, or clean the markup with DOMPurify.sanitize.'}
  - {api: 'jsx.{innerHTML,srcDoc,srcdoc}', args: 0, rule: xss, fix: *asChild}
  - {api: '*.bypassSecurityTrust{Html,Script,ResourceUrl}', args: 0, rule: xss, fix: Bind the value as it is and let Angular sanitize it.}
  - {api: ['location.{href=,assign,replace}', '{window,document}.location=', window.open], args: 0, rule: open-redirect}
behaviors:
  - {api: 'react.{useMemo,useEffect,useLayoutEffect}', op: call, of: 0}
  - {api: 'react.{useCallback,memo,forwardRef,use,cache}', op: same, of: 0}
  - {api: ['document.*', '{,window.}{localStorage,sessionStorage}.*'], op: clean}
  - {api: ['@tanstack/{react,vue}-query.*', swr, 'react-dom/server.*'], op: clean}

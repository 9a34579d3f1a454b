# HTTP clients. A response is not the request's data.
language: javascript
types:
  - {api: '{node-fetch,cross-fetch,isomorphic-fetch,undici.fetch,globalThis.fetch,global.fetch}', is: fetch}
  - {api: '{request-promise,request-promise-native}', is: request}
  - {api: '{got.got,ky}', is: got}
  - {api: 'got.{extend,create}()', is: got}
  - {api: axios.AxiosInstance, is: axios}
  - {api: axios.create(), is: axios}
  - {api: '@nestjs/axios.HttpService', is: axios}
  - {api: 'puppeteer.launch().newPage()', is: puppeteer.Page}
  - {api: '{playwright.Page,playwright.chromium.launch().newPage()}', is: puppeteer.Page}
sinks:
  - {api: '{fetch,undici.request,puppeteer.Page.goto}', args: 0, rule: ssrf}
  - {api: '{axios,got,needle,superagent}.{get,post,put,patch,delete,head}', args: 0, rule: ssrf}
  - {api: ['{axios,axios.request,got,got.stream}', 'request{,.get,.post,.put,.head}'], args: '0.url|0.uri|0', rule: ssrf}
  - {api: '{needle,needle.request,superagent}', args: 1, rule: ssrf}
  - {api: ['{http,https}.{get,request}'], args: '0.hostname|0.host|0', rule: ssrf}
  - {api: axios.create, args: 0.baseURL, rule: ssrf}
hardeners:
  - {api: '{request-filtering-agent.useAgent,ssrf-req-filter}', rules: ssrf}
behaviors:
  - {api: ['{fetch,axios,got,needle,superagent,request}', '{axios,got,needle,superagent,request,undici,puppeteer.Page}.*', '{http,https}.{get,request}'], op: clean}

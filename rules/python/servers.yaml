# The servers of aiohttp and of the standard library.
language: python

types:
  - {api: 'http.server.{Simple,CGI}HTTPRequestHandler', extends: http.server.BaseHTTPRequestHandler}
  - {api: aiohttp.web.View.request, is: aiohttp.web.Request}

sources:
  - {api: 'aiohttp.web.Request.{query,query_string,rel_url.query}', label: query parameter}
  - {api: aiohttp.web.Request.match_info, label: path parameter}
  - {api: ['aiohttp.web.Request.{json,post,text,read,multipart}()', http.server.BaseHTTPRequestHandler.rfile], label: request body}
  - {api: ['aiohttp.web.Request.{headers,cookies}', http.server.BaseHTTPRequestHandler.headers], label: request header}
  - {api: http.server.BaseHTTPRequestHandler.path, label: request URL}

routes:
  - {annotation: 'aiohttp.web.RouteTableDef.{get,post,put,patch,delete}', path: 0, parameters: &request [{type: aiohttp.web.Request}]}
  - {api: ['aiohttp.web.{get,post,put,patch,delete}', 'aiohttp.web.Application.router.add_{get,post,put,patch,delete}'], handler: 1, path: 0, parameters: *request}

sinks:
  - {api: aiohttp.web.Response, when: {arg: content_type, matches: html}, args: [text, body], rule: xss, fix: 'Render a template, or wrap the value in html.escape().'}
  - {api: 'aiohttp.web.HTTP{Found,SeeOther,MovedPermanently,TemporaryRedirect,PermanentRedirect}', args: 0|location, rule: open-redirect}
  - {api: aiohttp.web.FileResponse, args: 0|path, rule: path-traversal}
  - {api: http.server.BaseHTTPRequestHandler.send_header, when: {arg: 0, matches: '(?i)^location$'}, args: 1, rule: open-redirect}

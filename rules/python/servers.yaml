# The servers of aiohttp and of the standard library, and what all frameworks have in common.
language: python

types:
  - {api: 'http.server.{Simple,CGI}HTTPRequestHandler', extends: http.server.BaseHTTPRequestHandler}
  - {api: aiohttp.web.View.request, is: aiohttp.web.Request}
  - {api: any.Request.FILES, is: django.http.HttpRequest.FILES}

sources:
  - {api: 'aiohttp.web.Request.{query,query_string,rel_url.query}', label: query parameter}
  - {api: aiohttp.web.Request.match_info, label: path parameter}
  - {api: ['aiohttp.web.Request.{json,post,text,read,multipart}()', http.server.BaseHTTPRequestHandler.rfile], label: request body}
  - {api: ['aiohttp.web.Request.{headers,cookies}', http.server.BaseHTTPRequestHandler.headers], label: request header}
  - {api: http.server.BaseHTTPRequestHandler.path, label: request URL}
  # Only members that give a web request away, since other things are called "request" too.
  - {api: ['any.Request.{GET,query_params}', 'any.Request.args.{get,getlist}()'], label: query parameter}
  - {api: 'any.Request.{POST,form}', label: form field}
  - {api: 'any.Request.{body,data,get_json()}', label: request body}
  - {api: any.Request.COOKIES, label: cookie}
  - {api: 'any.Request.{META,headers}', label: request header, safeFor: open-redirect}

routes:
  - {annotation: 'aiohttp.web.RouteTableDef.{get,post,put,patch,delete}', path: 0, parameters: &request [{type: aiohttp.web.Request}]}
  - {api: ['aiohttp.web.{get,post,put,patch,delete}', 'aiohttp.web.Application.router.add_{get,post,put,patch,delete}'], handler: 1, path: 0, parameters: *request}

callbacks:
  # A view that no URL names yet, middleware, or a helper.
  - {named: request, parameters: [{type: any.Request}]}

shares:
  - {api: [any.Request, any.Request.state]}

sinks:
  - {api: '*.Location=', args: 0, rule: open-redirect}
  - {api: aiohttp.web.Response, when: {arg: content_type, matches: html}, args: [text, body], rule: xss, fix: 'Render a template, or wrap the value in html.escape().'}
  - {api: 'aiohttp.web.HTTP{Found,SeeOther,MovedPermanently,TemporaryRedirect,PermanentRedirect}', args: 0|location, rule: open-redirect}
  - {api: aiohttp.web.FileResponse, args: 0|path, rule: path-traversal}
  - {api: http.server.BaseHTTPRequestHandler.send_header, when: {arg: 0, matches: '(?i)^location$'}, args: 1, rule: open-redirect}

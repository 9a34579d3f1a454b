# Fastify, Koa, Hono, NestJS and WebSocket servers.
language: javascript
types:
  - {api: '{fastify,fastify.fastify}()', is: fastify.FastifyInstance}
  - {api: fastify.FastifyRequest, extends: express.Request}
  - {api: 'fastify.FastifyReply.{code,status,header,type}()', is: fastify.FastifyReply}
  - {api: koa-router, is: '@koa/router'}
  - {api: koa.Context.request, is: express.Request}
routes:
  - api: 'fastify.FastifyInstance.{get,post,put,patch,delete,all}'
    path: 0
    handler: -1
    parameters: &fastify [{type: fastify.FastifyRequest}, {type: fastify.FastifyReply}]
  - {api: '@koa/router.{get,post,put,patch,delete,all}', path: 0, handler: 1+, parameters: &koa [{type: koa.Context}]}
  - {api: 'hono.Hono.{get,post,put,patch,delete,all}', path: 0, handler: 1+, parameters: [{type: hono.Context}]}
  - {annotation: '@nestjs/common.{Get,Post,Put,Patch,Delete,All}', path: 0, returns: {rule: xss, matches: '<\w'}}
callbacks:
  - {named: [request, reply], parameters: *fastify}
  - {named: [req, reply], parameters: *fastify}
  - {named: [ctx], parameters: *koa}
  - {api: ['socket.io{(),.Server}.on', 'ws.{Server,WebSocketServer}.on'], when: {arg: 0, is: connection}, handler: 1, parameters: [{type: ws.Peer}]}
  - {api: ws.Peer.on, unless: {arg: 0, is: [close, error, disconnect]}, handler: 1, parameters: [{source: socket message}]}
sources:
  - {api: 'koa.Context.{query,params,headers}', label: request parameter, object: true}
  - {api: 'hono.Context.req.{query,queries,param,header,json,text,parseBody,formData}()', label: request parameter}
  - {annotation: '@nestjs/common.Query', label: query parameter}
  - {annotation: '@nestjs/common.Param', label: path parameter}
  - {annotation: '@nestjs/common.Body', label: request body}
  - {annotation: '@nestjs/common.Headers', label: request header}
sinks:
  - {api: '{fastify.FastifyReply,koa.Context,hono.Context}.redirect', args: 0, rule: open-redirect}
  - {api: '{fastify.FastifyReply.send,koa.Context.body=}', when: {arg: 0, matches: '^\s*<'}, args: 0, textOnly: true, rule: xss}
  - {api: hono.Context.html, args: 0, rule: xss}
sanitizers:
  - {api: hono/html.html, rules: xss}

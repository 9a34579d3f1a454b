# Echo, Fiber, chi, gorilla/mux and httprouter.
language: go

types:
  - {api: github.com/labstack/echo.New(), is: github.com/labstack/echo.Echo}
  - {api: 'github.com/labstack/echo.{Echo,Group}.Group()', is: github.com/labstack/echo.Group}
  - {api: github.com/labstack/echo.Context.Request(), is: net/http.Request}
  - {api: 'github.com/labstack/echo.Context.{Response(),Response().Writer}', is: net/http.ResponseWriter}
  - {api: 'github.com/gofiber/fiber.{New(),App,Router.Group()}', is: github.com/gofiber/fiber.Router}
  - {api: 'github.com/go-chi/chi.{NewRouter(),NewMux(),Mux,Router.With()}', is: github.com/go-chi/chi.Router}
  - {api: 'github.com/gorilla/mux.{NewRouter(),Router.PathPrefix().Subrouter()}', is: github.com/gorilla/mux.Router}
  - {api: github.com/julienschmidt/httprouter.New(), is: github.com/julienschmidt/httprouter.Router}

sources:
  - api: ['github.com/labstack/echo.Context.{Param,ParamValues}()', 'github.com/gofiber/fiber.Ctx.{Params,AllParams}()', 'github.com/go-chi/chi.{URLParam,URLParamFromCtx}()',
      github.com/gorilla/mux.Vars(), 'github.com/julienschmidt/httprouter.{Params.ByName,ParamsFromContext}()']
    label: path parameter
  - {api: ['github.com/labstack/echo.Context.{QueryParam,QueryParams,QueryString}()', 'github.com/gofiber/fiber.Ctx.{Query,Queries}()'], label: query parameter}
  - {api: ['github.com/labstack/echo.Context.{FormValue,FormParams}()', github.com/gofiber/fiber.Ctx.FormValue()], label: form value}
  - {api: 'github.com/{labstack/echo.Context,gofiber/fiber.Ctx}.{FormFile,MultipartForm}()', label: upload}
  - {api: 'github.com/{labstack/echo.Context,gofiber/fiber.Ctx}.{Cookie,Cookies}()', label: cookie}
  - {api: github.com/gofiber/fiber.Ctx.Get(), label: request header, safeFor: open-redirect}
  - {api: 'github.com/gofiber/fiber.Ctx.{Body,BodyRaw}()', label: request body}
  - api: [github.com/labstack/echo.Context.Bind, 'github.com/gofiber/fiber.Ctx.{BodyParser,QueryParser,ParamsParser,Bind().Body,Bind().JSON,Bind().Query}']
    into: 0
    label: bound request data
  - {api: github.com/go-chi/render.Bind, into: 1, label: request body}

routes:
  - {api: 'github.com/labstack/echo.{Echo,Group}.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS,Any}', path: 0, handler: 1, parameters: [{type: github.com/labstack/echo.Context}]}
  - {api: 'github.com/gofiber/fiber.Router.{Get,Post,Put,Patch,Delete,Head,Options,All}', path: 0, handler: 1+, parameters: [{type: github.com/gofiber/fiber.Ctx}]}
  - api: ['github.com/go-chi/chi.Router.{Get,Post,Put,Patch,Delete,Head,Options,Handle,HandleFunc}', 'github.com/gorilla/mux.Router.{Handle,HandleFunc}',
      'github.com/julienschmidt/httprouter.Router.{GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS}']
    path: 0
    handler: 1
    parameters: [{type: net/http.ResponseWriter}, {type: net/http.Request}]

sinks:
  - {api: 'github.com/labstack/echo.Context.{HTML,HTMLBlob}', args: 1, rule: xss, fix: &xss 'Render the page with c.Render and html/template, or escape the value with html.EscapeString.'}
  - {api: github.com/labstack/echo.Context.Blob, when: {arg: 1, matches: '(?i)html|svg'}, args: 2, rule: xss, fix: *xss}
  - {api: 'github.com/gofiber/fiber.Ctx.{,Type().}{Send,SendString}', when: {arg: 0, matches: '^\s*<'}, args: 0, rule: xss, fix: *xss}
  - {api: github.com/labstack/echo.Context.Redirect, args: 1, rule: open-redirect}
  - {api: 'github.com/gofiber/fiber.Ctx.{Redirect,Redirect().To}', args: 0, rule: open-redirect}
  - {api: ['github.com/labstack/echo.Context.{File,Attachment,Inline}', 'github.com/gofiber/fiber.Ctx.{SendFile,Download}'], args: 0, rule: path-traversal,
      fix: &path 'Reject the name unless filepath.IsLocal(name) holds, or use filepath.Base(name).'}
  - {api: github.com/gofiber/fiber.Ctx.SaveFile, args: 1, rule: path-traversal, fix: *path}

flows:
  - {api: github.com/go-chi/render.DecodeJSON, from: 0, into: 1}

behaviors:
  - {api: 'github.com/{labstack/echo,gofiber/fiber}.{NewHTTPError,NewError}', op: error}

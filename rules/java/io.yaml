# Files, streams and processes.
language: java

types:
  - {api: ['java.io.File.{getAbsoluteFile,getCanonicalFile,getParentFile,createTempFile}()', '*.toFile()'], is: java.io.File}
  - api: ['java.nio.file.Paths.get()', '*.toPath()', 'java.nio.file.FileSystems.getDefault().getPath()', 'java.nio.file.Files.{createDirectories,createTempDirectory}()',
      'java.nio.file.Path.{of,resolve,resolveSibling,relativize,normalize,toAbsolutePath,toRealPath,getParent,getFileName,subpath}()']
    is: java.nio.file.Path
  - {api: 'java.io.{InputStream,Reader}', data: true}
  - api: ['java.io.{BufferedReader,InputStreamReader,StringReader,BufferedInputStream,ByteArrayInputStream,DataInputStream,PushbackInputStream}',
      'java.util.zip.{GZIP,Inflater}InputStream']
    is: java.io.InputStream
  - {api: java.util.jar.JarInputStream, is: java.util.zip.ZipInputStream}
  - {api: [java.util.jar.JarEntry, java.util.zip.ZipInputStream.getNextEntry()], is: java.util.zip.ZipEntry}
  - {api: java.lang.Runtime.getRuntime(), is: java.lang.Runtime}
  - {api: 'java.lang.ProcessBuilder.{command,directory,inheritIO,redirectErrorStream,redirectOutput,redirectError}()', is: java.lang.ProcessBuilder}

sources:
  # Whoever made an archive chose its names, even if it has been saved to a file since.
  - {api: java.util.zip.ZipEntry.getName(), label: archive entry's name, safeFor: [sql-injection, command-injection, code-injection, ssrf, xss, open-redirect, unsafe-deserialization, xxe]}

sinks:
  - api: ['java.io.{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile}', 'java.util.zip.ZipFile', java.util.jar.JarFile,
      'java.nio.channels.{,Asynchronous}FileChannel.open', 'java.nio.file.Files.{read,readAllBytes,readAllLines,readString,lines,list,walk,find,exists}',
      'java.nio.file.Files.{write,writeString,delete,deleteIfExists,createFile,createDirectory,createDirectories}',
      'java.nio.file.Files.new{InputStream,OutputStream,BufferedReader,BufferedWriter,ByteChannel,DirectoryStream}']
    args: 0
    rule: path-traversal
    fix: &confine Resolve the name against the base folder, call normalize(), and refuse the result unless it startsWith(base).
  - {api: java.nio.file.Files.copy, when: {arg: 0, type: java.nio.file.Path}, args: [0, 1], rule: path-traversal, fix: *confine}
  - {api: java.nio.file.Files.copy, unless: {arg: 0, type: java.nio.file.Path}, args: 1, rule: path-traversal, fix: *confine}
  - {api: 'java.nio.file.Files.{move,createSymbolicLink,createLink}', args: [0, 1], rule: path-traversal, fix: *confine}
  - {api: 'java.io.File.{delete,deleteOnExit,createNewFile,mkdir,mkdirs,list,listFiles,exists}', args: self, rule: path-traversal, fix: *confine}
  - {api: java.io.File.renameTo, args: [self, 0], rule: path-traversal, fix: *confine}
  - api: [java.util.Scanner, 'java.io.{PrintWriter,PrintStream}', javax.imageio.ImageIO.read]
    when: {arg: 0, type: [java.io.File, java.nio.file.Path]}
    args: 0
    rule: path-traversal
    fix: *confine

  - api: java.lang.Runtime.exec
    args: 0
    shells: &shells [sh, bash, zsh, dash, ksh, cmd, cmd.exe, powershell, powershell.exe, pwsh]
    rule: command-injection
    fix: &argv 'Run a fixed program with each argument apart and no shell: new ProcessBuilder("git", "log", "--", name).'
  - api: java.lang.Runtime.exec
    when: {arg: 1.(element), matches: '^\w*\x00'}
    args: 1
    rule: command-injection
    fix: 'Each entry is NAME=value, and names such as LD_PRELOAD run code. Set a fixed name with ProcessBuilder.environment().put.'
  - {api: [java.lang.ProcessBuilder, java.lang.ProcessBuilder.command], args: 0+, shells: *shells, rule: command-injection, fix: *argv}
  - {api: ['java.lang.{System,Runtime}.{load,loadLibrary}'], args: 0, rule: code-injection, fix: Choose the library from a fixed list.}

sanitizers:
  - {api: ['java.io.File.{getName,createTempFile}', java.nio.file.Files.createTempFile, '*.getFileName'], rules: path-traversal}

flows:
  - {api: 'java.io.InputStream.{read,readFully,transferTo}', from: self, into: 0}
  - {api: 'java.io.ByteArrayOutputStream.{write,writeBytes}', from: 0, into: self}

behaviors:
  - {api: [java.io.File, java.nio.file.Paths.get, java.nio.file.Path.of], unless: {arg: 1}, op: tidy, of: 0}
  - {api: [java.io.File, java.nio.file.Paths.get, java.nio.file.Path.of], op: derive, of: 0+}
  - {api: 'java.nio.file.Path.{resolve,resolveSibling}', op: derive, of: [self, 0]}
  - {api: ['*.{toPath,toFile,toAbsolutePath,getAbsolutePath,getAbsoluteFile}', 'java.io.File.{getPath,toURI}', java.nio.file.Path.toUri], op: tidy, of: self}
  - {api: ['*.{normalize,toRealPath,getCanonicalPath,getCanonicalFile}'], op: normalize, of: self}
  - {api: ['java.nio.file.Path.getParent', 'java.io.File.getParent{,File}'], op: host, of: self}
  - {api: java.io.InputStream, op: derive, of: 0}
  - api: ['java.io.{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile}', 'java.nio.file.Files.*', 'java.io.File.{list,listFiles}',
      java.util.zip.ZipFile, java.util.jar.JarFile, '*.{getResource,getResourceAsStream}', java.lang.Runtime.exec, java.lang.ProcessBuilder.start]
    op: clean

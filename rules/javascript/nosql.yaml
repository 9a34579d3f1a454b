# MongoDB, Mongoose and caches.
language: javascript
types:
  - {api: '{redis.createClient,ioredis.Redis}()', is: ioredis}
sinks:
  - api: '*.{find,findOne,count,countDocuments,update,updateOne,updateMany,remove,deleteOne,deleteMany,findOneAndUpdate,findOneAndDelete}'
    when: {arg: 0.$where, matches: '[^\x00]'}
    args: 0.$where
    rule: code-injection
    fix: &operators "MongoDB runs $where as JavaScript. Use query operators: { stocks: { $gt: Number(value) } }."
  - {api: '*.$where', args: 0, rule: code-injection, fix: *operators}
behaviors:
  - api:
      - '{ioredis,mongodb.MongoClient,mongodb.Db,mongodb.Collection,mongoose.model()}.*'
      - '*.{findById,findByIdAndUpdate,findByIdAndDelete,findOneAndUpdate,findOneAndDelete,aggregate,countDocuments,insertOne,updateOne,deleteOne,skip,populate,lean}'
      - '{mongodb,mongoose.Types}.ObjectId'
    op: clean
guards:
  - {api: ['{mongodb,mongoose.Types}.ObjectId.isValid', mongoose.isValidObjectId], args: 0}

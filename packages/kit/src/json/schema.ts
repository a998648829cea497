/** Validation against an author's JSON Schema, draft-07 or 2020-12. */
import { messageOf } from '@dsh-works/core'
import { Ajv, type ErrorObject, MissingRefError, type Options, type ValidateFunction } from 'ajv'
import formats from 'ajv-formats'
import { Ajv2020 } from 'ajv/dist/2020.js'
import type { FoundJson } from './find.ts'
import { withinTimeLimit } from './time-limit.ts'

type Schema = Record<string, unknown>
type Dialect = typeof Ajv | typeof Ajv2020

const MAX_CACHED_SCHEMAS = 500

/** Unknown keywords and formats are annotations, as the specification says. */
const OPTIONS: Options = { strict: false, logger: false, ownProperties: true, multipleOfPrecision: 9 }

/** One for each dialect, made on first use: compiling a meta-schema takes tens of milliseconds. */
const metaValidators = new Map<Dialect, Ajv>()

/** By the schema's text, because callers read the same schema from storage again and again. */
const validators = new Map<string, ValidateFunction>()

function describe(errors: ErrorObject[] | null | undefined): string {
  const { instancePath, message, params } = errors!.at(-1)!
  const detail: unknown = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues
  return [instancePath, message, detail !== undefined && JSON.stringify(detail)].filter(Boolean).join(' ')
}

function faultIn(schema: Schema, dialect: Dialect): string | undefined {
  let meta = metaValidators.get(dialect)
  if (!meta) metaValidators.set(dialect, (meta = new dialect(OPTIONS)))
  return meta.validateSchema(schema) ? undefined : describe(meta.errors)
}

function compile({ $schema, ...schema }: Schema): ValidateFunction {
  if (schema.$async) throw new Error('$async is not supported')
  const declared = String($schema)
  const dialects = /draft-0\d/.test(declared) ? [Ajv] : declared.includes('2020-12') ? [Ajv2020] : [Ajv2020, Ajv]
  const dialect = dialects.find(candidate => !faultIn(schema, candidate))
  if (!dialect) throw new Error(faultIn(schema, dialects[0]!))
  // An instance of its own, so that an `$id` in one schema cannot clash with, or be reached from, another.
  return formats.default(new dialect({ ...OPTIONS, meta: false, validateSchema: false })).compile(schema)
}

export function validatorFor(schema: Schema): ValidateFunction {
  const key = JSON.stringify(schema)
  let validate = validators.get(key)
  if (validate) return validate
  try {
    validate = compile(schema)
  } catch (error) {
    const cause =
      error instanceof MissingRefError
        ? `$ref "${error.missingRef}" is not in the schema itself, and nothing is fetched`
        : messageOf(error)
    throw new Error(`The JSON Schema cannot be used: ${cause}.`, { cause: error })
  }
  if (validators.size >= MAX_CACHED_SCHEMAS) validators.clear()
  validators.set(key, validate)
  return validate
}

/** Without these keywords, each part of a schema looks at each part of a value at most once. */
const COSTLY_KEYWORD = /"(?:pattern|patternProperties|format|uniqueItems|\$\w*[rR]ef)"/

/** What is wrong with the JSON, if anything. */
export function schemaComplaint(schema: Schema, { value, source }: FoundJson): string | undefined {
  const validate = validatorFor(schema)
  const text = JSON.stringify(schema)
  const steps = COSTLY_KEYWORD.test(text) ? Infinity : text.length * source.length
  return withinTimeLimit('JSON Schema validation', steps, () => validate(value)) ? undefined : describe(validate.errors)
}

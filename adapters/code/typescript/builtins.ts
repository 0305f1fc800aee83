import { words, type LibraryCalls } from '../library-calls.js';

/** Of strings, numbers, collections, functions, promises, patterns, dates and event sources. */
export const BUILTIN_METHODS = words(`
  abort add addEventListener apply at bind call catch charAt charCodeAt clear codePointAt concat
  constructor copyWithin delete dispatchEvent emit endsWith entries every exec fill filter finally
  find findIndex findLast findLastIndex flat flatMap forEach get getDate getDay getFullYear
  getHours getMilliseconds getMinutes getMonth getSeconds getTime getTimezoneOffset getYear has
  hasOwnProperty includes indexOf isPrototypeOf isWellFormed join keys lastIndexOf localeCompare
  map match matchAll next normalize off on once padEnd padStart pop propertyIsEnumerable push
  reduce reduceRight removeEventListener repeat replace replaceAll return reverse search set
  setDate setFullYear setHours setMilliseconds setMinutes setMonth setSeconds setTime setYear
  shift slice some sort splice split startsWith substr substring test then throw toDateString
  toExponential toFixed toGMTString toISOString toJSON toLocaleDateString toLocaleLowerCase
  toLocaleString toLocaleTimeString toLocaleUpperCase toLowerCase toPrecision toReversed toSorted
  toSpliced toString toTimeString toUpperCase toWellFormed trim trimEnd trimLeft trimRight
  trimStart unshift valueOf values with`);

export const LIBRARY_CALLS: LibraryCalls = {
  adds: words('add push set unshift'),
  takes: words('at find get pop shift'),
  keeps: words('bind filter reverse slice sort toReversed toSorted'),
  copies: words('assign freeze from values'),
  pairs: words('entries'),
};

/** Methods that call the function that they are handed with each item of the receiver. */
export const ITERATORS = words('every filter find findIndex flatMap forEach map some');

/** What calls the function that it is handed. */
export const INVOKERS = new Set([
  ...ITERATORS,
  ...words(`
    catch finally nextTick queueMicrotask reduce setImmediate setInterval setTimeout sort then
    toSorted`),
]);

/* The kernel's face to Python. _kernel.pyi describes each function. */
#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030B0000
#include <Python.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dictionary.h"

#define LONG_ENOUGH_TO_SHARE 1000 /* characters; for fewer, taking the GIL back costs more than others gain */
#define SCRATCH_BYTES 11          /* for each character: its pair's row, its letter, its rule, its words, its cuts */

static const char MODEL[] = "model", DICTIONARY[] = "dictionary";

/* Nearly half of all words are one character. They are made once, and never freed. */
static PyObject *single_characters[PLANE];

/* Texts end to end, with a margin around each. */
typedef struct {
    const Model *model;
    const Dictionary *dictionary;
    uint32_t *codes;
    float *log_odds; /* infinite where a rule or an entry has settled the gap */
    ptrdiff_t longest;
} Job;

static int start_job(Job *job, PyObject *const *arguments, Py_ssize_t count) {
    if (count != 3) return PyErr_SetString(PyExc_TypeError, "Expected a model, a dictionary and the text."), 0;
    job->model = PyCapsule_GetPointer(arguments[0], MODEL);
    job->dictionary = arguments[1] == Py_None ? NULL : PyCapsule_GetPointer(arguments[1], DICTIONARY);
    return job->model && (job->dictionary || arguments[1] == Py_None);
}

static Py_ssize_t length_of(PyObject *text) {
    if (PyUnicode_Check(text)) return PyUnicode_GetLength(text);
    PyObject *name = PyType_GetName(Py_TYPE(text));
    if (name) PyErr_Format(PyExc_TypeError, "Expected a str, got %U.", name);
    Py_XDECREF(name);
    return -1;
}

static void decode(const Job *job, ptrdiff_t start, ptrdiff_t length, uint8_t *scratch) {
    static const float SETTLED[] = {[FREE] = 0, [CUT] = INFINITY, [JOIN] = -INFINITY};
    size_t size = (size_t)job->longest + 2 * MARGIN;
    uint8_t *bytes = scratch + 6 * size + MARGIN;
    Features features = {
        .pair_rows = (uint32_t *)scratch + MARGIN,
        .letters = (uint16_t *)(scratch + 4 * size) + MARGIN,
        .words = {bytes, bytes + size, bytes + 2 * size},
        .cuts = bytes + 3 * size,
    };
    Text text = {job->codes + start, length, bytes + 4 * size};
    float *log_odds = job->log_odds + start;
    find_features(job->model, &text, &features);
    find_rules(&text);
    score_gaps(job->model, &features, length, log_odds);
    for (ptrdiff_t i = 0; i < length; i++) log_odds[i] += SETTLED[text.rules[i]];
    if (job->dictionary) apply_dictionary(job->dictionary, &text, log_odds);
}

static void fill_margin(uint32_t *codes) {
    for (int i = 0; i < MARGIN; i++) codes[i] = '\n';
}

/* Score the texts. On success, the caller frees `job->codes`. `lengths` gets each text's length. */
static int run_job(Job *job, PyObject *const *texts, Py_ssize_t count, ptrdiff_t *lengths) {
    size_t size = MARGIN;
    job->longest = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        if ((lengths[i] = length_of(texts[i])) < 0) return 0;
        if (lengths[i] > job->longest) job->longest = lengths[i];
        size += (size_t)lengths[i] + MARGIN;
        if (size > SIZE_MAX / 64) return PyErr_NoMemory(), 0;
    }
    job->codes = malloc(8 * size + SCRATCH_BYTES * ((size_t)job->longest + 2 * MARGIN));
    if (!job->codes) return PyErr_NoMemory(), 0;
    job->log_odds = (float *)(job->codes + size);
    fill_margin(job->codes);
    for (ptrdiff_t i = 0, start = MARGIN; i < count; start += lengths[i++] + MARGIN) {
        if (!PyUnicode_AsUCS4(texts[i], job->codes + start, lengths[i], 0)) return free(job->codes), 0;
        fill_margin(job->codes + start + lengths[i]);
    }
    PyThreadState *state = size > LONG_ENOUGH_TO_SHARE ? PyEval_SaveThread() : NULL;
    for (ptrdiff_t i = 0, start = MARGIN; i < count; start += lengths[i++] + MARGIN)
        decode(job, start, lengths[i], (uint8_t *)(job->log_odds + size));
    if (state) PyEval_RestoreThread(state);
    return 1;
}

typedef PyObject *MakeWord(PyObject *text, Cursor codes, const float *log_odds, ptrdiff_t start, ptrdiff_t end);

static PyObject *as_string(PyObject *text, Cursor codes, const float *log_odds, ptrdiff_t start, ptrdiff_t end) {
    (void)log_odds;
    if (end - start > 1 || codes[start] >= PLANE) return PyUnicode_Substring(text, start, end);
    PyObject **kept = &single_characters[codes[start]];
    if (!*kept) *kept = PyUnicode_FromOrdinal((int)codes[start]);
    Py_XINCREF(*kept);
    return *kept;
}

static PyObject *as_span(PyObject *text, Cursor codes, const float *log_odds, ptrdiff_t start, ptrdiff_t end) {
    (void)text, (void)codes;
    double confidence = 1;
    for (ptrdiff_t gap = start ? start - 1 : 0; gap < end; gap++) confidence /= 1 + exp(-fabs(log_odds[gap]));
    return Py_BuildValue("nnd", (Py_ssize_t)start, (Py_ssize_t)end, confidence);
}

static inline PyObject *list_words(const Job *job, PyObject *text, ptrdiff_t offset, ptrdiff_t length, MakeWord *make) {
    Cursor codes = job->codes + offset;
    const float *log_odds = job->log_odds + offset;
    Py_ssize_t count = 0, done = 0;
    for (ptrdiff_t i = 0; i < length; i++) count += (log_odds[i] > 0) & !is(codes[i], BLANK);
    PyObject *words = PyList_New(count);
    for (ptrdiff_t start = 0, end = 1; words && done < count; start = end++) {
        while (!(log_odds[end - 1] > 0)) end++;
        if (is(codes[end - 1], BLANK)) continue;
        PyObject *word = make(text, codes, log_odds, start, end);
        if (word) PyList_SetItem(words, done++, word);
        else Py_CLEAR(words);
    }
    return words;
}

static inline PyObject *read_one(PyObject *const *arguments, Py_ssize_t count, MakeWord *make) {
    Job job;
    ptrdiff_t length;
    if (!start_job(&job, arguments, count) || !run_job(&job, arguments + 2, 1, &length)) return NULL;
    PyObject *words = list_words(&job, arguments[2], MARGIN, length, make);
    free(job.codes);
    return words;
}

static PyObject *cut(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
    return read_one(arguments, count, as_string);
}

static PyObject *spans(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
    return read_one(arguments, count, as_span);
}

static PyObject *cut_batch(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t argument_count) {
    Job job;
    /* A tuple keeps the texts alive, whatever another thread does to the caller's list. */
    PyObject *held = start_job(&job, arguments, argument_count) ? PySequence_Tuple(arguments[2]) : NULL, *all = NULL;
    if (!held) return NULL;
    Py_ssize_t count = PyTuple_Size(held);
    PyObject **texts = calloc((size_t)count + 1, sizeof *texts);
    ptrdiff_t *lengths = calloc((size_t)count + 1, sizeof *lengths);
    for (Py_ssize_t i = 0; texts && i < count; i++) texts[i] = PyTuple_GetItem(held, i);
    if (!texts || !lengths) {
        PyErr_NoMemory();
    } else if (run_job(&job, texts, count, lengths)) {
        all = PyList_New(count);
        for (ptrdiff_t i = 0, start = MARGIN; all && i < count; start += lengths[i++] + MARGIN) {
            PyObject *words = list_words(&job, texts[i], start, lengths[i], as_string);
            if (words) PyList_SetItem(all, i, words);
            else Py_CLEAR(all);
        }
        free(job.codes);
    }
    free(texts);
    free(lengths);
    Py_DECREF(held);
    return all;
}

static void drop_model(PyObject *capsule) { free_model(PyCapsule_GetPointer(capsule, MODEL)); }
static void drop_dictionary(PyObject *capsule) { free_dictionary(PyCapsule_GetPointer(capsule, DICTIONARY)); }

static PyObject *read_model(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *content, *fault = NULL;
    Py_ssize_t size;
    int may_use_avx2 = 1;
    if (!PyArg_ParseTuple(arguments, "y#|p", &content, &size, &may_use_avx2)) return NULL;
    Model *model = load_model((const uint8_t *)content, (size_t)size, &fault);
    if (!model) return fault ? PyErr_Format(PyExc_ValueError, "%s", fault) : PyErr_NoMemory();
    model->use_avx2 = may_use_avx2 && has_avx2();
    PyObject *capsule = PyCapsule_New(model, MODEL, drop_model);
    if (!capsule) free_model(model);
    return capsule;
}

static PyObject *read_dictionary(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *entries, *word, *forced;
    const char *folded;
    Py_ssize_t size, place = 0, length;
    float least[LONGEST_WORD];
    if (!PyArg_ParseTuple(arguments, "O!y#(ffff)", &PyDict_Type, &entries, &folded, &size,
                          least, least + 1, least + 2, least + 3))
        return NULL;
    if (size != 2 * PLANE) return PyErr_Format(PyExc_ValueError, "The table of folded characters has the wrong size.");
    size_t characters = 0;
    while (PyDict_Next(entries, &place, &word, &forced)) {
        if ((length = length_of(word)) < 0) return NULL;
        characters += (size_t)length;
    }
    Dictionary *dictionary = new_dictionary(characters, folded, least);
    if (!dictionary) return PyErr_NoMemory();
    for (place = 0; PyDict_Next(entries, &place, &word, &forced);) {
        Py_UCS4 *codes = PyUnicode_AsUCS4Copy(word);
        if (!codes) return free_dictionary(dictionary), NULL;
        if ((length = PyUnicode_GetLength(word))) add_entry(dictionary, codes, length, forced == Py_True);
        PyMem_Free(codes);
    }
    PyObject *capsule = PyCapsule_New(dictionary, DICTIONARY, drop_dictionary);
    if (!capsule) free_dictionary(dictionary);
    return capsule;
}

static PyObject *byte_of_word(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *word;
    Py_UCS4 codes[LONGEST_WORD];
    if (!PyArg_ParseTuple(arguments, "OU", &capsule, &word)) return NULL;
    const Model *model = PyCapsule_GetPointer(capsule, MODEL);
    Py_ssize_t length = PyUnicode_GetLength(word);
    if (length > LONGEST_WORD) length = 0;
    if (!model || (length && !PyUnicode_AsUCS4(word, codes, length, 0))) return NULL;
    return PyLong_FromLong(word_byte(model, codes, length));
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL, NULL

static PyMethodDef FUNCTIONS[] = {
    {"cut", FAST(cut)},
    {"cut_batch", FAST(cut_batch)},
    {"spans", FAST(spans)},
    {"read_model", read_model, METH_VARARGS, NULL},
    {"read_dictionary", read_dictionary, METH_VARARGS, NULL},
    {"word_byte", byte_of_word, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef MODULE = {PyModuleDef_HEAD_INIT, .m_name = "_kernel", .m_size = -1, .m_methods = FUNCTIONS};

PyMODINIT_FUNC PyInit__kernel(void) {
    prepare_kinds();
    return PyModule_Create(&MODULE);
}

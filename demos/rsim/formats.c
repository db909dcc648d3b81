/* Chooses a file's reader, and takes PLY, STL and glTF from Assimp. Its post-processing is not
   used, as that reorders triangles. */
#include "demos/rsim/mesh.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool ends_with(const char *path, const char *ending) {
    return strlen(path) >= strlen(ending) &&
           !strcasecmp(path + strlen(path) - strlen(ending), ending);
}

/* Assimp makes up a last material, for faces that have none. */
static void add_materials(mesh *m, const struct aiScene *file) {
    for (unsigned k = 0; k + 1 < file->mNumMaterials; k++) {
        struct aiColor4D diffuse = {NAN, NAN, NAN, 1}, glow = {0};
        aiGetMaterialColor(file->mMaterials[k], AI_MATKEY_COLOR_DIFFUSE, &diffuse);
        aiGetMaterialColor(file->mMaterials[k], AI_MATKEY_COLOR_EMISSIVE, &glow);
        const double mean = ((double)diffuse.r + diffuse.g + diffuse.b) / 3;
        mesh_add_material(m, (mesh_material){mean, glow.r + glow.g + glow.b > 0});
    }
}

static bool add_face(mesh *m, const struct aiMesh *part, const struct aiFace *face,
                     const struct aiMatrix4x4 *placing, vector **corners) {
    const bool is_mirrored = aiMatrix4Determinant(placing) < 0;
    const unsigned count = face->mNumIndices;
    for (unsigned k = 0; k < count; k++) {
        const unsigned index = face->mIndices[is_mirrored ? count - 1 - k : k];
        if (index >= part->mNumVertices) return mesh_refuse(m, "there is no vertex %u", index);
        struct aiVector3D point = part->mVertices[index];
        aiTransformVecByMatrix4(&point, placing);
        *corners = with_room(*corners, k, sizeof(vector));
        (*corners)[k] = (vector){{point.x, point.y, point.z}};
        if (!(length_of((*corners)[k]) <= MESH_MAX_COORDINATE))
            return mesh_refuse(m, "vertex %u is not a number up to %g", index, MESH_MAX_COORDINATE);
    }
    const int64_t material = part->mMaterialIndex;
    if (material >= m->material_count) return mesh_add_face(m, *corners, count, MESH_NO_MATERIAL);
    const double reflectivity = m->materials[material].reflectivity;
    if (reflectivity < 0 || reflectivity > 1)
        return mesh_refuse(m, "the mean of a base colour is %g, not from 0 to 1", reflectivity);
    return mesh_add_face(m, *corners, count, material);
}

static bool add_node(mesh *m, const struct aiScene *file, const struct aiNode *node,
                     struct aiMatrix4x4 placing) {
    aiMultiplyMatrix4(&placing, &node->mTransformation);
    vector *corners = NULL;
    bool ok = true;
    for (unsigned k = 0; k < node->mNumMeshes; k++) {
        const struct aiMesh *part = file->mMeshes[node->mMeshes[k]];
        if (!(part->mPrimitiveTypes & (aiPrimitiveType_TRIANGLE | aiPrimitiveType_POLYGON)))
            continue;
        for (unsigned f = 0; ok && f < part->mNumFaces; f++)
            ok = add_face(m, part, &part->mFaces[f], &placing, &corners);
    }
    free(corners);
    for (unsigned k = 0; ok && k < node->mNumChildren; k++)
        ok = add_node(m, file, node->mChildren[k], placing);
    return ok;
}

static bool import(mesh *m, const char *path) {
    const struct aiScene *file = aiImportFile(path, aiProcess_ValidateDataStructure);
    if (!file) return mesh_refuse(m, "%s", aiGetErrorString());
    add_materials(m, file);
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    const bool ok = add_node(m, file, file->mRootNode, identity);
    aiReleaseImport(file);
    return ok;
}

/* Assimp hangs on a PLY file that ends within its header, and repeats the last line of a text one
   that ends later. */
static bool is_whole_ply(mesh *m, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return mesh_refuse(m, "%s", strerror(errno));
    char *line = NULL, word[16];
    size_t capacity = 0;
    bool in_header = true, is_text = false;
    double missing = 0;
    while ((in_header || (is_text && missing > 0)) && getline(&line, &capacity, file) > 0) {
        int used = 0;
        if (sscanf(line, "%15s", word) != 1) continue;
        if (!in_header)
            missing--;
        else if (!strcmp(word, "end_header"))
            in_header = false;
        else if (sscanf(line, " format %15s", word) == 1)
            is_text = !strcmp(word, "ascii");
        else if (sscanf(line, " element %*s%n", &used) == 0 && used)
            missing += strtod(line + used, NULL);
    }
    free(line);
    fclose(file);
    if (in_header) return mesh_refuse(m, "it has no line 'end_header'");
    return !is_text || missing <= 0 ||
           mesh_refuse(m, "it is cut short, by %.0f of its lines", missing);
}

static bool read_by_extension(mesh *m, const char *path) {
    if (ends_with(path, ".obj") || ends_with(path, ".obj.gz")) {
        line_reader lines = lines_open(path);
        return mesh_read_obj(m, &lines, path);
    }
    if (ends_with(path, ".ply")) return is_whole_ply(m, path) && import(m, path);
    if (ends_with(path, ".stl") || ends_with(path, ".gltf") || ends_with(path, ".glb"))
        return import(m, path);
    return mesh_refuse(m, "the name must end in .obj, .obj.gz, .ply, .stl, .gltf or .glb");
}

bool mesh_read(mesh *m, const char *path) {
    return read_by_extension(m, path) &&
           (m->count > 0 || mesh_refuse(m, "it has no faces%s", m->dropped ? " with an area" : ""));
}

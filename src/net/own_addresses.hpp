#pragma once

#include "net/address.hpp"
